(* expect: SAFE *)
(* property: {kind: invariant, expression: "n = 0"} *)
(* flags: --target matiec *)
(* why: the step is active before the first scan *)
PROGRAM Main
  VAR n : INT; END_VAR
  INITIAL_STEP one: count(P); END_STEP
  STEP two: END_STEP
  TRANSITION FROM one TO two := TRUE; END_TRANSITION
  ACTION count: n := n + 1; END_ACTION
END_PROGRAM
