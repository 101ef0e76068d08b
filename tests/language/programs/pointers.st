(* expect: target=6; cells[2]=9; second=9; bytes=8; low=52; valid=TRUE; unbound=FALSE; other=4; fault=RTSEXCPT_ACCESS_VIOLATION;
   copied[2]=9; distance=4; standard=6 *)
FUNCTION Double
  VAR_INPUT n : REFERENCE TO INT; END_VAR
  n := n * 2;
END_FUNCTION

PROGRAM Main
  VAR
    target, second, bytes, standard : INT; other : INT := 2; cells, copied : ARRAY[1..4] OF INT; word : WORD := 16#1234; low : BYTE;
    p, nowhere : POINTER TO INT; raw : POINTER TO BYTE; alias, idle : REFERENCE TO INT; iec : REF_TO INT;
    valid, unbound : BOOL; fault : __SYSTEM.ExceptionCode; distance : DWORD;
  END_VAR
  p := ADR(target);
  p^ := 5;
  alias REF= target;
  alias := alias + 1;
  valid := __ISVALIDREF(alias);
  unbound := __ISVALIDREF(idle);
  iec := REF(target);
  standard := iec^;
  p := ADR(cells) + SIZEOF(INT);
  p^ := 9;
  p := ADR(cells);
  second := p[1];
  distance := ADR(cells[3]) - p;
  bytes := SIZEOF(cells);
  raw := ADR(word);
  low := raw^;
  Double(other);
  MEMCPY(ADR(copied), ADR(cells), SIZEOF(cells));
  __TRY nowhere[1] := 1; __CATCH(fault) __ENDTRY
END_PROGRAM
