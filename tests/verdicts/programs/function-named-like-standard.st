(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y = 3"} *)
(* why: the project's own function wins *)
FUNCTION MAX : INT VAR_INPUT a, b : INT; END_VAR MAX := a; END_FUNCTION
PROGRAM Main VAR y : INT; END_VAR y := MAX(1, 3); END_PROGRAM
