(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y <> 9"} *)
(* why: an in-out is a reference *)
FUNCTION_BLOCK B VAR_INPUT d : INT; END_VAR VAR_IN_OUT q : INT; END_VAR VAR t : INT; END_VAR q := 9; t := 1 / d; q := 5; END_FUNCTION_BLOCK
PROGRAM Main VAR_INPUT d : INT; END_VAR VAR b : B; y : INT; END_VAR __TRY b(d := d, q := y); __CATCH ; __ENDTRY END_PROGRAM
