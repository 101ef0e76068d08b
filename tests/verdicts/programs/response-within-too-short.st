(* expect: VIOLATION *)
(* property: {kind: response, trigger: call, response: wait.Q, within: T#2985ms} *)
(* why: the timer is longer than the limit *)
PROGRAM Main VAR_INPUT call : BOOL; END_VAR VAR wait : TON; END_VAR wait(IN := call, PT := T#3s); END_PROGRAM
