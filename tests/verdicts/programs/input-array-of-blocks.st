(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: each instance has its own input *)
FUNCTION_BLOCK B VAR raw AT %I* : INT; END_VAR END_FUNCTION_BLOCK
PROGRAM Main VAR b : ARRAY[1..3] OF B; ram : BOOL; END_VAR ram := b[1].raw = 1 AND b[3].raw = 2; END_PROGRAM
