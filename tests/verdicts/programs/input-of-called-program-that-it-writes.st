(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT Sub.ram"} *)
(* why: nothing connects it, although the program writes it *)
PROGRAM Sub
  VAR_INPUT jog : INT; END_VAR
  VAR ram : BOOL; END_VAR
  ram := jog = 7; jog := 3;
END_PROGRAM
PROGRAM Main Sub(); END_PROGRAM
