(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT wait.Q OR calls > 5"} *)
(* why: time passes between calls *)
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR wait : TON; calls : INT; END_VAR
IF x AND calls < 10 THEN calls := calls + 1; wait(IN := TRUE, PT := T#20s); END_IF; END_PROGRAM
