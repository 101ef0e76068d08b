(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "a.q = a.x"} *)
(* why: the second instance overwrites it *)
FUNCTION_BLOCK B VAR_INPUT x : BOOL; END_VAR VAR q AT %QX0.0 : BOOL; END_VAR q := x; END_FUNCTION_BLOCK
PROGRAM Main VAR a, b : B; END_VAR a(x := TRUE); b(x := FALSE); END_PROGRAM
