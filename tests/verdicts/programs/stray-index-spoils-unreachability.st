(* expect: UNKNOWN *)
(* property: {kind: reachable, expression: ram} *)
(* why: the store may land anywhere *)
PROGRAM Main
  VAR_INPUT k : INT; END_VAR
  VAR a : ARRAY[0..3] OF INT; ram : BOOL; END_VAR
  a[k] := 1;
END_PROGRAM
