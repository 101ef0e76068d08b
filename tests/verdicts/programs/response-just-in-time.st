(* expect: SAFE *)
(* property: {kind: response, trigger: call, response: wait.Q, max_scans: 5} *)
(* why: Q rises in the sixth scan of the call *)
PROGRAM Main VAR_INPUT call : BOOL; END_VAR VAR wait : TON; END_VAR wait(IN := call, PT := T#50ms); END_PROGRAM
