FUNCTION Pair : INT
  VAR_INPUT a, b : INT; END_VAR
END_FUNCTION

FUNCTION Change : INT
  VAR_IN_OUT n : INT; END_VAR
END_FUNCTION

PROGRAM Main
  VAR n : INT; long : DINT; timer : TON; END_VAR
  n := Pair(1); // E0607
  n := Pair(1, 2, 3); // E0607
  n := Pair(a := 1, a := 2); // E0607
  n := Pair(c := 1); // E0607
  n := Change(); // E0607
  n := Change(5); // E0606
  n := Change(long); // E0601
  timer(Q := TRUE); // E0607
  n := timer(); // E0507
  n := ADD(1); // E0607
  n := ADD(IN1 := 1, IN3 := 2); // E0607
  n := SUB(1, 2, 3); // E0607
  n := SQRT('a'); // E0603
END_PROGRAM
