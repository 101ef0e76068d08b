(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "c.CV <= 3"} *)
(* why: it counts on *)
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR c : CTU; END_VAR c(CU := x, PV := 3); END_PROGRAM
