(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT lamp"} *)
(* why: an output connection is a write *)
FUNCTION_BLOCK Never
  VAR_INPUT x : INT; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := x > 5 AND x < 3;
END_FUNCTION_BLOCK
VAR_GLOBAL lamp : BOOL; END_VAR
PROGRAM Main
  VAR_INPUT x : INT; END_VAR
  VAR never : Never; END_VAR
  never(x := x, q => lamp);
END_PROGRAM
