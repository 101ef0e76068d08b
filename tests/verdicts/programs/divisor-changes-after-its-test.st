(* expect: UNKNOWN *)
(* property: {kind: termination} *)
(* flags: --target codesys *)
(* why: the fast task can clear it between the test and the division *)
PROGRAM Slow
  VAR_EXTERNAL parts : INT; END_VAR
  VAR share : INT; END_VAR
  IF parts <> 0 THEN share := 100 / parts; END_IF;
END_PROGRAM
PROGRAM Fast
  VAR_EXTERNAL parts : INT; END_VAR
  VAR_INPUT raw : INT; END_VAR
  parts := raw;
END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL parts : INT; END_VAR
  RESOURCE Cpu ON PLC
    TASK Quick(INTERVAL := T#1ms, PRIORITY := 0);
    TASK Lazy(INTERVAL := T#20ms, PRIORITY := 5);
    PROGRAM F WITH Quick : Fast;
    PROGRAM L WITH Lazy : Slow;
  END_RESOURCE
END_CONFIGURATION
