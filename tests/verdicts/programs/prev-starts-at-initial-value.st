(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "n = PREV(n)"} *)
(* why: the first scan changes it *)
PROGRAM Main VAR n : INT := 4; END_VAR n := 5; END_PROGRAM
