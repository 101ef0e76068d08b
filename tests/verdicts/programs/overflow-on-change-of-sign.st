(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* flags: --target codesys *)
(* why: a negative does not fit *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : UINT; END_VAR y := x; END_PROGRAM
