(* expect: codes=12233445; colour=2; guarded=3 *)
TYPE Colour : (Red, Green, Blue); END_TYPE

PROGRAM Main
  VAR CONSTANT six : INT := 2 * 3; END_VAR
  VAR i, colour, guarded, zero : INT; codes : DINT; paint : Colour := Green; END_VAR
  FOR i := 0 TO 7 DO
    CASE i - 1 OF
      -1: codes := 1;
      0, 1: codes := codes * 10 + 2;
      2..3: codes := codes * 10 + 3;
      six: codes := codes * 10 + 5;
    ELSE codes := codes * 10 + 4;
    END_CASE;
  END_FOR;
  CASE paint OF Red: colour := 1; Colour#Green, Colour.Blue: colour := 2; END_CASE;
  IF i = 0 THEN guarded := 1;
  ELSIF 8 / i = 2 THEN guarded := 2;
  ELSIF zero = 0 THEN guarded := 3;
  ELSIF 1 / zero = 1 THEN guarded := 4;
  END_IF;
END_PROGRAM
