(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: nothing connects it *)
PROGRAM Main
  VAR_IN_OUT jog : BOOL; END_VAR
  VAR ram : BOOL; END_VAR
  ram := jog;
END_PROGRAM
CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#20ms, PRIORITY := 0);
    PROGRAM Inst WITH Cyclic : Main;
  END_RESOURCE
END_CONFIGURATION
