(* expect: early=6; through=6; local=7; fresh=1; parts[2].made=2; parts[1].size=9; chained=3; link=3; table=5 *)
FUNCTION Triple : INT
  VAR_INPUT n : INT; END_VAR
  Triple := 3 * n;
END_FUNCTION

VAR_GLOBAL computed : INT := Triple(2); END_VAR
VAR_GLOBAL CONSTANT primes : ARRAY[1..2] OF INT := [2, 3]; END_VAR

FUNCTION_BLOCK Part
  VAR_INPUT size : INT; END_VAR
  VAR made : INT; END_VAR
  METHOD FB_init : BOOL
    VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR
    size := 1;
    made := made + 1;
  END_METHOD
  {attribute 'call_after_init'}
  METHOD Finish
    made := made * 2;
  END_METHOD
END_FUNCTION_BLOCK

FUNCTION Next : INT
  VAR_INPUT n : INT; END_VAR
  VAR after : INT := n + 1; part : Part; END_VAR
  VAR_OUTPUT size : INT; END_VAR
  Next := after;
  size := part.size;
END_FUNCTION

PROGRAM Main
  VAR
    early : INT := computed; p : POINTER TO INT := ADR(computed); parts : ARRAY[1..primes[1]] OF Part := [(size := 9)];
    through, local, fresh, chained, link, table : INT;
  END_VAR
  through := p^;
  local := Next(n := early, size => fresh);
  chained := link := Triple(1);
  p := ADR(primes);
  p^ := 5;
  table := primes[1];
END_PROGRAM
