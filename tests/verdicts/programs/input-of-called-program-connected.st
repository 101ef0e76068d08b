(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT Sub.ram"} *)
(* why: Main gives the input its value *)
PROGRAM Sub
  VAR_INPUT jog : BOOL; END_VAR
  VAR ram : BOOL; END_VAR
  ram := jog;
END_PROGRAM
PROGRAM Main
  Sub(jog := FALSE);
END_PROGRAM
