(* expect: SAFE *)
(* property: {kind: absence, subtype: array_bounds} *)
(* flags: --target codesys *)
(* why: one store cannot be seen half done *)
PROGRAM Slow VAR_EXTERNAL slot : INT; END_VAR VAR_INPUT goal : INT; END_VAR slot := LIMIT(0, goal, 3); END_PROGRAM
PROGRAM Fast VAR_EXTERNAL slot : INT; END_VAR VAR a : ARRAY[0..3] OF INT; END_VAR a[slot] := 1; END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL slot : INT; END_VAR
  RESOURCE Cpu ON PLC
    TASK Quick(INTERVAL := T#1ms, PRIORITY := 0);
    TASK Lazy(INTERVAL := T#20ms, PRIORITY := 5);
    PROGRAM F WITH Quick : Fast;
    PROGRAM L WITH Lazy : Slow;
  END_RESOURCE
END_CONFIGURATION
