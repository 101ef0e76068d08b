(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the loop writes only the first column *)
VAR_GLOBAL table : ARRAY[1..4, 1..2] OF INT; END_VAR
PROGRAM Main
  VAR ram : BOOL; k : INT; END_VAR
  ram := table[2, 2] = 9;
  FOR k := 1 TO 4 DO table[k, 1] := k; END_FOR;
END_PROGRAM
