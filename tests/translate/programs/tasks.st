FUNCTION_BLOCK Probe
  VAR raw AT %I* : INT; END_VAR
  VAR_OUTPUT doubled : INT; END_VAR
  doubled := raw * 2;
END_FUNCTION_BLOCK

PROGRAM Stamp
  VAR_INPUT mark : UDINT; END_VAR
  VAR_OUTPUT runs : INT; END_VAR
  VAR_EXTERNAL order : UDINT; local : INT; shared : CTU; END_VAR
  VAR probe : Probe; END_VAR
  order := order * 31 + mark;
  local := local + 1;
  runs := runs + 1;
  shared(CU := NOT shared.CU, PV := 100);
  probe();
END_PROGRAM

CONFIGURATION Works
  VAR_GLOBAL
    order : UDINT;
    alarm AT %IX1.0 : BOOL;
    alarms : INT;
    shared : CTU;
  END_VAR
  RESOURCE North ON PLC
    VAR_GLOBAL local : INT := 100; END_VAR
    TASK Low(INTERVAL := T#10ms, PRIORITY := 5);
    TASK Urgent(SINGLE := alarm, PRIORITY := 0);
    PROGRAM a WITH Low : Stamp(mark := 1);
    PROGRAM b WITH Urgent : Stamp(mark := 2, runs => alarms);
  END_RESOURCE
  RESOURCE South ON PLC
    VAR_GLOBAL local : INT := 200; END_VAR
    TASK Middle(INTERVAL := T#25ms, PRIORITY := 2);
    PROGRAM c WITH Middle : Stamp(mark := 3);
  END_RESOURCE
  VAR_CONFIG
    North.a.probe.raw AT %IW2 : INT;
    North.b.probe.raw AT %IW2 : INT;
    South.c.probe.raw AT %IW3 : INT;
    South.c.runs : INT := 50;
  END_VAR
END_CONFIGURATION
