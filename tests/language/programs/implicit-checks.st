(* only codesys *)
(* expect: cells[3]=1; quotient=8; level=10 *)
FUNCTION CheckBounds : DINT
  VAR_INPUT index, lower, upper : DINT; END_VAR
  CheckBounds := LIMIT(lower, index, upper);
END_FUNCTION

FUNCTION CheckDivDInt : DINT
  VAR_INPUT divisor : DINT; END_VAR
  CheckDivDInt := SEL(divisor = 0, divisor, 1);
END_FUNCTION

FUNCTION CheckRangeSigned : DINT
  VAR_INPUT value, lower, upper : DINT; END_VAR
  CheckRangeSigned := LIMIT(lower, value, upper);
END_FUNCTION

PROGRAM Main
  VAR cells : ARRAY[1..3] OF INT; far : INT := 99; zero, quotient : INT; level : INT(0..10); END_VAR
  cells[far] := 1;
  quotient := 8 / zero;
  level := far;
END_PROGRAM
