(* expect: trail=1345; outer=1; left=3; passes=2; after=0 *)
FUNCTION Invert : INT
  VAR_INPUT n : INT; END_VAR
  Invert := 100 / n;
END_FUNCTION

PROGRAM Main
  VAR trail, outer, left, passes, after, zero, i : INT; END_VAR
  __TRY
    trail := 1;
    trail := Invert(zero);
    trail := 2;
  __CATCH
    trail := trail * 10 + 3;
  __FINALLY
    trail := trail * 10 + 4;
  __ENDTRY
  trail := trail * 10 + 5;

  __TRY
    __TRY i := Invert(zero); __CATCH i := Invert(zero); __ENDTRY
  __CATCH
    outer := outer + 1;
  __ENDTRY

  FOR i := 1 TO 5 DO
    __TRY
      IF i = 2 THEN EXIT; END_IF;
    __CATCH
    __FINALLY
      passes := passes + 1;
    __ENDTRY
  END_FOR;

  __TRY RETURN; __CATCH __FINALLY left := 3; __ENDTRY
  after := 1;
END_PROGRAM
