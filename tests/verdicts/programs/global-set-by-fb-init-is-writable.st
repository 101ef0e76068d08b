(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "limit = 5"} *)
(* flags: --stub-missing *)
(* why: only the cold start writes it *)
VAR_GLOBAL limit : INT := Five(); other : INT := Missing(); END_VAR
FUNCTION Five : INT Five := 5; END_FUNCTION
PROGRAM Main VAR y : INT; END_VAR y := other + limit; END_PROGRAM
