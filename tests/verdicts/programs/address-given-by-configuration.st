(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the configuration puts it on an input *)
PROGRAM Main
  VAR jog AT %I* : BOOL; ram : BOOL; END_VAR
  ram := jog;
END_PROGRAM
CONFIGURATION Plant
  RESOURCE Cpu ON PLC
    TASK Cyclic(INTERVAL := T#20ms, PRIORITY := 0);
    PROGRAM Inst WITH Cyclic : Main;
  END_RESOURCE
  VAR_CONFIG Cpu.Inst.jog AT %IX0.0 : BOOL; END_VAR
END_CONFIGURATION
