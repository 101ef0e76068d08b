(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "NOT torn"} *)
(* flags: --target codesys *)
(* why: the fast task can come between the two stores *)
PROGRAM Slow
  VAR_EXTERNAL left, right : INT; END_VAR
  VAR_INPUT goal : INT; END_VAR
  left := goal;
  right := goal;
END_PROGRAM
PROGRAM Fast
  VAR_EXTERNAL left, right : INT; END_VAR
  VAR torn : BOOL; END_VAR
  torn := left <> right;
END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL left, right : INT; END_VAR
  RESOURCE Cpu ON PLC
    TASK Quick(INTERVAL := T#1ms, PRIORITY := 0);
    TASK Lazy(INTERVAL := T#20ms, PRIORITY := 5);
    PROGRAM F WITH Quick : Fast;
    PROGRAM L WITH Lazy : Slow;
  END_RESOURCE
END_CONFIGURATION
