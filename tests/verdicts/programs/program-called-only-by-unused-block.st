(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT Sub.ram"} *)
(* why: nothing that runs calls it, so it runs *)
PROGRAM Sub VAR_INPUT x : BOOL; END_VAR VAR ram : BOOL; END_VAR ram := x; END_PROGRAM
FUNCTION_BLOCK Unused Sub(); END_FUNCTION_BLOCK
PROGRAM Main ; END_PROGRAM
