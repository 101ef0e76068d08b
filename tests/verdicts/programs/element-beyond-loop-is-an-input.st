(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the loop writes only the first three elements *)
VAR_GLOBAL words : ARRAY[1..4] OF INT; END_VAR
PROGRAM Main
  VAR ram : BOOL; k : INT; END_VAR
  ram := words[4] = 9;
  FOR k := 1 TO 3 DO words[k] := k; END_FOR;
END_PROGRAM
