(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "x <> 4321"} *)
(* environment: {constants: [x], assume: ["x > 100"]} *)
(* why: it is chosen freely *)
PROGRAM Main VAR x : INT := 3; END_VAR ; END_PROGRAM
