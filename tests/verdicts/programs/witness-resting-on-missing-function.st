(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "y <> 0"} *)
(* flags: --stub-missing *)
(* why: only a guess at the result breaks it *)
PROGRAM Main VAR y : INT; END_VAR y := F(); END_PROGRAM
