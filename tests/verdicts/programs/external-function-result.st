(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "y <> 3"} *)
(* why: it may return anything *)
{attribute 'external'}
FUNCTION F : INT END_FUNCTION
PROGRAM Main VAR y : INT; END_VAR y := F(); END_PROGRAM
