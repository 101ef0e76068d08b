(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* why: the REAL is too large *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR y := REAL_TO_INT(INT_TO_REAL(x) * 1.5); END_PROGRAM
