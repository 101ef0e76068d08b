(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target matiec *)
(* why: the block writes only the first element of its row *)
TYPE Row : ARRAY[1..20] OF INT; END_TYPE
FUNCTION_BLOCK B VAR_IN_OUT a : Row; END_VAR VAR_OUTPUT q : BOOL; END_VAR a[1] := 5; q := a[7] = 3; END_FUNCTION_BLOCK
VAR_GLOBAL keys : ARRAY[1..2] OF Row; END_VAR
PROGRAM Main VAR ram : BOOL; b : B; END_VAR b(a := keys[2], q => ram); END_PROGRAM
