(* expect: integer=RTSEXCPT_DIVIDEBYZERO; least=RTSEXCPT_DIVIDEBYZERO; kept=7; narrow=-32768; stops=DivideByZero *)
(* expect matiec: float=RTSEXCPT_NOEXCEPTION; called=RTSEXCPT_NOEXCEPTION; logarithm=RTSEXCPT_NOEXCEPTION; ok=FALSE; quotient=0 *)
(* expect codesys: float=RTSEXCPT_FPU_DIVIDEBYZERO; called=RTSEXCPT_DIVIDEBYZERO; logarithm=RTSEXCPT_FPU_DIVIDEBYZERO; ok=TRUE; quotient=9 *)
PROGRAM Main
  VAR
    integer, least, float, called, logarithm : __SYSTEM.ExceptionCode;
    kept : INT := 7; zero : INT; narrow : INT := -32768; long : DINT := -2147483648; minus : INT := -1;
    quotient : INT := 9; nothing, x : REAL; ok : BOOL := TRUE;
  END_VAR
  __TRY kept := 1 / zero; __CATCH(integer) __ENDTRY
  __TRY long := long / minus; __CATCH(least) __ENDTRY
  __TRY x := 1.0 / nothing; __CATCH(float) __ENDTRY
  __TRY x := LN(nothing); __CATCH(logarithm) __ENDTRY
  __TRY quotient := DIV(IN1 := kept, IN2 := zero, ENO => ok); __CATCH(called) __ENDTRY
  narrow := narrow / minus;
  kept := kept / zero;
END_PROGRAM
