(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "count < 3"} *)
(* why: something outside raises the trigger three times *)
PROGRAM Tally VAR count : INT; END_VAR count := count + 1; END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL go : BOOL; END_VAR
  RESOURCE Cpu ON PLC
    TASK Event(SINGLE := go, PRIORITY := 0);
    PROGRAM Inst WITH Event : Tally;
  END_RESOURCE
END_CONFIGURATION
