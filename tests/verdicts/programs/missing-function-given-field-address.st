(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "pair.b = 0"} *)
(* flags: --stub-missing *)
(* why: it may write past the first field *)
TYPE Pair : STRUCT a, b : INT; END_STRUCT END_TYPE
PROGRAM Main VAR pair : Pair; END_VAR Fill(ADR(pair), 4); END_PROGRAM
