(* expect: UNKNOWN *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --stub-missing *)
(* why: only a guess at the result is zero *)
PROGRAM Main VAR y, z : INT; END_VAR y := F(); z := 5 / y; END_PROGRAM
