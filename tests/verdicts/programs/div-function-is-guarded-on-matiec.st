(* expect: SAFE *)
(* property: {kind: termination} *)
(* flags: --target matiec *)
(* why: DIV gives 0 *)
PROGRAM Main VAR_INPUT a : INT; END_VAR VAR y : INT; END_VAR y := DIV(5, a); END_PROGRAM
