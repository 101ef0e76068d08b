(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: only the first element is written *)
FUNCTION Put : BOOL VAR_IN_OUT a : ARRAY[*] OF INT; END_VAR a[LOWER_BOUND(a, 1)] := 4; END_FUNCTION
VAR_GLOBAL keys : ARRAY[1..3] OF INT; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR Put(keys); ram := keys[2] = 9; END_PROGRAM
