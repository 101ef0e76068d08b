(* expect: UNKNOWN *)
(* property: {kind: termination} *)
(* flags: --stub-missing *)
(* why: it may fault *)
PROGRAM Main VAR y : INT; END_VAR y := F(1); END_PROGRAM
