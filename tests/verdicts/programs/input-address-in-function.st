(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: an address in a function is an input *)
FUNCTION F : BOOL VAR raw AT %IX0.0 : BOOL; END_VAR F := raw; END_FUNCTION
PROGRAM Main VAR ram : BOOL; END_VAR ram := F(); END_PROGRAM
