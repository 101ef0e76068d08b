(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT wait.Q OR n > 3"} *)
(* environment: {writable: [wait.PT]} *)
(* why: the preset can be shortened *)
PROGRAM Main VAR wait : TON := (PT := T#1s); n : INT; END_VAR IF n < 9 THEN n := n + 1; END_IF; wait(IN := TRUE); END_PROGRAM
