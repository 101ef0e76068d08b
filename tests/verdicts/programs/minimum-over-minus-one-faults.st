(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: the quotient does not fit *)
PROGRAM Main VAR_INPUT a, b : DINT; END_VAR VAR y : DINT; END_VAR IF b <> 0 THEN y := a / b; END_IF; END_PROGRAM
