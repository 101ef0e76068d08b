(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: writing an input does not freeze it *)
PROGRAM Main
  VAR ram : BOOL; level AT %IW0 : INT; END_VAR
  ram := level = 9;
  level := 5;
END_PROGRAM
