(* expect: SAFE *)
(* property: {kind: invariant, expression: "PREV(wait.Q) -> wait.Q"} *)
(* flags: --target codesys --cycle 1h *)
(* why: an expired timer stays expired *)
PROGRAM Main VAR wait : TON; END_VAR wait(IN := TRUE, PT := T#5h); END_PROGRAM
