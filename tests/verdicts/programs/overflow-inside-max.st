(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* why: the sum does not fit the result *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR y := MAX(x + 1, 0); END_PROGRAM
