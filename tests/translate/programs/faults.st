FUNCTION Ratio : DINT
  VAR_INPUT a, b : DINT; END_VAR
  VAR_OUTPUT done : BOOL; END_VAR
  done := TRUE;
  Ratio := a / b;
END_FUNCTION

FUNCTION Twice : DINT
  VAR_INPUT a : DINT; END_VAR
  Twice := a * 2;
END_FUNCTION

PROGRAM Main
  VAR_INPUT n, d : DINT; r : REAL; END_VAR
  VAR
    q, caught, outer, always : DINT;
    done : BOOL;
    x : REAL;
    code : __SYSTEM.ExceptionCode;
  END_VAR
  done := FALSE;
  __TRY
    __TRY
      q := Twice(Ratio(a := n, b := d, done => done));
      x := 1.0 / r;
    __CATCH(code)
      caught := caught + 1;
      q := 7 / n;
    __FINALLY
      always := always + 1;
    __ENDTRY
  __CATCH
    outer := outer + 1;
  __ENDTRY
END_PROGRAM
