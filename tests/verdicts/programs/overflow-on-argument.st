(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* why: the sum does not fit the parameter *)
FUNCTION Same : INT VAR_INPUT v : INT; END_VAR Same := v; END_FUNCTION
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR y := Same(x + 1); END_PROGRAM
