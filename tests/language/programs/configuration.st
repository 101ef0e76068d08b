(* expect: scans=5; quick.runs=5; slow.runs=3; event.runs=1; other.runs=5; order=21; result=5; slow.gain=7; other.gain=4; echo=TRUE *)
PROGRAM Counter
  VAR_INPUT id : DINT; END_VAR
  VAR_OUTPUT runs : INT; END_VAR
  VAR gain : INT := 1; END_VAR
  VAR_EXTERNAL order : DINT; go : BOOL; END_VAR
  runs := runs + 1;
  IF runs = 1 AND id > 0 THEN order := order * 10 + id; END_IF;
  go := go OR runs = 2;
END_PROGRAM

PROGRAM Wires
  VAR lamp AT %QX0.1 : BOOL; END_VAR
  VAR_EXTERNAL echo : BOOL; END_VAR
  lamp := TRUE;
  echo := %QX0.1;
END_PROGRAM

CONFIGURATION Plant
  VAR_GLOBAL order : DINT; go, echo : BOOL; result : INT; END_VAR
  RESOURCE First ON PLC
    TASK Fast(INTERVAL := T#10ms, PRIORITY := 2);
    TASK Lazy(INTERVAL := T#20ms, PRIORITY := 1);
    TASK Once(SINGLE := go, PRIORITY := 0);
    PROGRAM quick WITH Fast : Counter(id := 1, runs => result);
    PROGRAM slow WITH Lazy : Counter(id := 2);
    PROGRAM event WITH Once : Counter(id := 0);
  END_RESOURCE
  RESOURCE Second ON PLC
    PROGRAM other : Counter(id := 0);
    PROGRAM wiring : Wires;
  END_RESOURCE
  VAR_CONFIG
    First.slow.gain : INT := 7;
    Second.other.gain : INT := 4;
  END_VAR
END_CONFIGURATION
