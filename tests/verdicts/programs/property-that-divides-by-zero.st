(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "100 / x <> 1000"} *)
(* why: a claim that cannot be evaluated does not hold *)
PROGRAM Main VAR_INPUT x : INT; END_VAR ; END_PROGRAM
