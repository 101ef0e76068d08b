(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the constant holds the initial values *)
VAR_GLOBAL keys : ARRAY[1..40] OF INT; END_VAR
VAR_GLOBAL CONSTANT NONE : ARRAY[1..40] OF INT := [40(0)]; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR ram := keys[7] = 3; keys := NONE; END_PROGRAM
