(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --stub-missing *)
(* why: the result plays no part *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; ram : BOOL; END_VAR y := F(); ram := x = 4; END_PROGRAM
