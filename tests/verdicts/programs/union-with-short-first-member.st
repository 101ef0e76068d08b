(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the whole union is an input *)
TYPE U : UNION b : BYTE; w : DWORD; END_UNION END_TYPE
PROGRAM Main VAR u AT %I* : U; ram : BOOL; END_VAR ram := u.w = 16#01020304; END_PROGRAM
