TYPE
  Gate : (Shut, Ajar, Wide);
  Percent : INT(0..100);
  Point : STRUCT x : INT := 3; y : ARRAY[1..2] OF REAL; END_STRUCT;
END_TYPE

FUNCTION Scale : INT
  VAR_INPUT raw : INT; END_VAR
  VAR_IN_OUT calls : INT; END_VAR
  VAR_OUTPUT clipped : BOOL; END_VAR
  calls := calls + 1;
  clipped := raw > 1000;
  Scale := raw / 10;
END_FUNCTION

FUNCTION_BLOCK Valve
  VAR_INPUT demand : BOOL; END_VAR
  VAR_OUTPUT state : Gate; END_VAR
  VAR delay : TON; END_VAR
  VAR_EXTERNAL moves : DINT; END_VAR
  delay(IN := demand, PT := T#50ms);
  IF delay.Q AND state <> Wide THEN
    state := Wide;
    moves := moves + 1;
  ELSIF NOT demand THEN
    state := Shut;
  END_IF;
END_FUNCTION_BLOCK

PROGRAM Tank
  VAR
    sensor AT %IW0 : INT;
    pump AT %QX0.1 : BOOL;
  END_VAR
  VAR
    inlet : Valve;
    level : Percent;
    corner : Point;
    history : ARRAY[1..4] OF INT := [1, 2, 2(7)];
    name : STRING := 'tank';
    calls, i : INT;
  END_VAR
  VAR RETAIN hours : TIME; END_VAR
  level := Scale(raw := sensor, calls := calls, clipped => pump);
  inlet(demand := level < 80);
  FOR i := 2 TO 4 DO
    history[i - 1] := history[i];
  END_FOR;
  history[4] := sensor;
  corner.y[1] := INT_TO_REAL(sensor) * 0.5;
  hours := hours + T#10ms;
END_PROGRAM

PROGRAM Lamp
  VAR lit : BOOL; END_VAR
  INITIAL_STEP Dark: END_STEP
  TRANSITION FROM Dark TO Bright := Dark.T >= T#60ms; END_TRANSITION
  STEP Bright: lit(N); END_STEP
  TRANSITION FROM Bright TO Dark := TRUE; END_TRANSITION
END_PROGRAM

CONFIGURATION Works
  VAR_GLOBAL moves : DINT := 2; END_VAR
  RESOURCE Cpu ON PLC
    TASK Fast(INTERVAL := T#10ms, PRIORITY := 0);
    TASK Slow(INTERVAL := T#30ms, PRIORITY := 1);
    PROGRAM tank1 WITH Fast : Tank;
    PROGRAM lamp1 WITH Slow : Lamp;
  END_RESOURCE
END_CONFIGURATION
