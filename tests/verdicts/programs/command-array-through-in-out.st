(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target matiec *)
(* why: the block writes only the first element *)
FUNCTION_BLOCK B VAR_IN_OUT a : ARRAY[1..40] OF INT; END_VAR VAR_OUTPUT q : BOOL; END_VAR a[1] := 5; q := a[7] = 3; END_FUNCTION_BLOCK
VAR_GLOBAL keys : ARRAY[1..40] OF INT; END_VAR
PROGRAM Main VAR ram : BOOL; b : B; END_VAR b(a := keys, q => ram); END_PROGRAM
