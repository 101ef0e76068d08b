(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "level = 0"} *)
(* flags: --stub-missing *)
(* why: it may be an in-out *)
PROGRAM Main VAR level : INT; END_VAR Adjust(level); END_PROGRAM
