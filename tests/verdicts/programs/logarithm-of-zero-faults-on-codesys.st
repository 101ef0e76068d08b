(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* flags: --target codesys *)
(* why: LN(0) is a division by zero *)
PROGRAM Main VAR_INPUT a : REAL; END_VAR VAR y : REAL; END_VAR y := LN(a); END_PROGRAM
