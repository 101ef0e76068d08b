(* expect: SAFE *)
(* property: {kind: invariant, expression: "count = PREV(count) OR NOT PREV(go)"} *)
(* environment: {inputs: [go]} *)
(* why: a level that stays high is no edge *)
PROGRAM Tally VAR count : INT; END_VAR count := count + 1; END_PROGRAM
CONFIGURATION Plant
  VAR_GLOBAL go : BOOL; END_VAR
  RESOURCE Cpu ON PLC
    TASK Event(SINGLE := go, PRIORITY := 0);
    PROGRAM Inst WITH Event : Tally;
  END_RESOURCE
END_CONFIGURATION
