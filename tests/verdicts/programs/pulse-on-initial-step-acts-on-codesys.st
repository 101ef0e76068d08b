(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "n = 0"} *)
(* flags: --target codesys *)
(* why: the cold start enters the step *)
PROGRAM Main
  VAR n : INT; END_VAR
  INITIAL_STEP one: count(P); END_STEP
  STEP two: END_STEP
  TRANSITION FROM one TO two := TRUE; END_TRANSITION
  ACTION count: n := n + 1; END_ACTION
END_PROGRAM
