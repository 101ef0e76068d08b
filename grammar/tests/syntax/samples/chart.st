PROGRAM Batch
  VAR go, full : BOOL; END_VAR
  INITIAL_STEP Idle: END_STEP
  TRANSITION start (PRIORITY := 1) FROM Idle TO (Fill, Heat) := go AND Idle.T > T#1s; END_TRANSITION
  STEP Fill: valve(); pour(N, full); END_STEP
  STEP Heat: stir(L, T#5s); warm(SD, delay, hot, ready); END_STEP
  ACTION pour: level := level + 1; END_ACTION
  ACTION stir:
    LD go
    ST motor
  END_ACTION
  TRANSITION FROM (Fill, Heat) TO Idle:
    LD full
    ANDN go
  END_TRANSITION
  TRANSITION (PRIORITY := 2) FROM Idle TO Idle:
    edge(CLK := go);
    := edge.Q;
  END_TRANSITION
  ACTION warm:
    INITIAL_STEP Inner: END_STEP
  END_ACTION
END_PROGRAM
