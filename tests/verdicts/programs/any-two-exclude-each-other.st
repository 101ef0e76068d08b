(* expect: VIOLATION *)
(* property: {kind: mutual_exclusion, variables: [a, b, c]} *)
(* why: the first and last are on together *)
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR a, b, c : BOOL; END_VAR a := x; b := NOT x; c := x; END_PROGRAM
