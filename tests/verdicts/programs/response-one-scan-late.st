(* expect: VIOLATION *)
(* property: {kind: response, trigger: call, response: wait.Q, max_scans: 4} *)
(* why: the call lasts five scans unanswered *)
PROGRAM Main VAR_INPUT call : BOOL; END_VAR VAR wait : TON; END_VAR wait(IN := call, PT := T#50ms); END_PROGRAM
