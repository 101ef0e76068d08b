(* expect: SAFE *)
(* property: {kind: invariant, expression: "B.seen = A.sent"} *)
(* environment: {connections: {B.got: A.sent}} *)
(* why: A runs first *)
PROGRAM A VAR_INPUT raw : INT; END_VAR VAR_OUTPUT sent : INT; END_VAR sent := raw; END_PROGRAM
PROGRAM B VAR_INPUT got : DINT; END_VAR VAR seen : DINT; END_VAR seen := got; END_PROGRAM
