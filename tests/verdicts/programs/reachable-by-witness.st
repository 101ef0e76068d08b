(* expect: SAFE *)
(* property: {kind: reachable, expression: wait.Q} *)
(* why: the timer can expire *)
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR wait : TON; END_VAR wait(IN := x, PT := T#1m); END_PROGRAM
