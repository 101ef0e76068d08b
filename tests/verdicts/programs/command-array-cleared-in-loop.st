(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the loop only resets *)
VAR_GLOBAL keys : ARRAY[1..4] OF BOOL; END_VAR
PROGRAM Main
  VAR ram : BOOL; k : INT; END_VAR
  ram := keys[3];
  FOR k := 1 TO 4 DO keys[k] := FALSE; END_FOR;
END_PROGRAM
