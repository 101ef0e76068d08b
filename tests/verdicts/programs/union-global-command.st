(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: nothing writes the union *)
TYPE U : UNION w : WORD; b : ARRAY[0..1] OF BYTE; END_UNION END_TYPE
VAR_GLOBAL u : U; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR ram := u.b[1] = 3 AND u.w = 16#0305; END_PROGRAM
