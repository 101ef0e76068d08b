(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y = 1"} *)
(* why: both names are one variable *)
FUNCTION_BLOCK B VAR_IN_OUT a, b : INT; END_VAR VAR_OUTPUT q : INT; END_VAR a := 1; b := 2; q := a; END_FUNCTION_BLOCK
PROGRAM Main VAR b : B; x, y : INT; END_VAR b(a := x, b := x, q => y); END_PROGRAM
