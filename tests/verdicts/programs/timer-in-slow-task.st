(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT Inst.wait.Q OR Inst.n >= 5"} *)
(* why: a run of the task is 30 ms *)
PROGRAM Idle ; END_PROGRAM
PROGRAM Main VAR wait : TON; n : INT; END_VAR IF n < 9 THEN n := n + 1; END_IF; wait(IN := TRUE, PT := T#100ms); END_PROGRAM
CONFIGURATION Plant RESOURCE Cpu ON PLC
TASK A(INTERVAL := T#20ms, PRIORITY := 0); TASK B(INTERVAL := T#30ms, PRIORITY := 1);
PROGRAM Other WITH A : Idle; PROGRAM Inst WITH B : Main;
END_RESOURCE END_CONFIGURATION
