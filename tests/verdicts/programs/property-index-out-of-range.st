(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "a[x] = 0"} *)
(* why: a claim that cannot be evaluated does not hold *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR a : ARRAY[0..3] OF INT; END_VAR ; END_PROGRAM
