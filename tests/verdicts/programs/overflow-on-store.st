(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* why: the sum does not fit an INT *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR y := x + 1; END_PROGRAM
