(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: the clock stands still within a scan *)
PROGRAM Main VAR wait : TON; END_VAR REPEAT wait(IN := TRUE, PT := T#1s); UNTIL wait.Q END_REPEAT; END_PROGRAM
