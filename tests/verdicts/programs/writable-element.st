(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "a[2] = 0"} *)
(* environment: {writable: ["a[2]"]} *)
(* why: one element is opened *)
PROGRAM Main VAR a : ARRAY[1..3] OF INT; END_VAR ; END_PROGRAM
