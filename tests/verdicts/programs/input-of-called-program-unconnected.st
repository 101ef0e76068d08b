(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT Sub.ram"} *)
(* why: nothing connects the input of the program that Main calls *)
PROGRAM Sub
  VAR_INPUT jog : BOOL; END_VAR
  VAR ram : BOOL; END_VAR
  ram := jog;
END_PROGRAM
PROGRAM Main
  Sub();
END_PROGRAM
