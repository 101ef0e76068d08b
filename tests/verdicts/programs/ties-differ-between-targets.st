(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y = 2"} *)
(* why: CODESYS rounds 2.5 up *)
PROGRAM Main VAR x : REAL := 2.5; y : INT; END_VAR y := REAL_TO_INT(x); END_PROGRAM
