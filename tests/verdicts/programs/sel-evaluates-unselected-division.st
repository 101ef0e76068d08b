(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: MatIEC's SEL is a function *)
PROGRAM Main VAR_INPUT d : INT; END_VAR VAR y : INT; END_VAR y := SEL(d <> 0, 0, 100 / d); END_PROGRAM
