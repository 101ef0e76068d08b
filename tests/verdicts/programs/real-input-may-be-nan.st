(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "low OR high"} *)
(* why: NaN is neither *)
PROGRAM Main
  VAR_INPUT x : REAL; END_VAR
  VAR low, high : BOOL; END_VAR
  low := x < 5.0; high := x >= 5.0;
END_PROGRAM
