(* expect: sum=10; typed=6; rising=TRUE; level=FALSE; least=-4; picked=30; bounded=5; moved=8; size=4; left=240; right=8; signed=-2;
   wrapped=2; rolled=3; back=192; all=2; coded=4660; decoded=1234; truth=TRUE; cut=44 *)
(* expect matiec: bad=0; bad_ok=FALSE *)
PROGRAM Main
  VAR
    sum, typed, least, picked, bounded, moved, size, signed : INT; rising, level, truth, bad_ok : BOOL;
    left, right, rolled, back, all : BYTE; wrapped : DWORD; coded : WORD; decoded, bad : UINT; cut : SINT;
    two : INT := 2; ends : BYTE := 16#81;
  END_VAR
  sum := ADD(1, two, 3, 4);
  typed := MUL_INT(IN2 := 3, IN1 := two);
  rising := LT(1, two, 3);
  level := EQ(2, two, 3);
  least := MIN(two, -4, 0);
  picked := MUX(two, 10, 20, 30);
  bounded := LIMIT(MN := 0, IN := two * 9, MX := 5);
  moved := MOVE(two * 4);
  size := ABS(-two * 2);
  left := SHL(BYTE#16#FF, 4);
  right := SHR(ends, 4);
  signed := SHR(-two * 4, 2);
  wrapped := SHL(DWORD#1, two + 31);
  rolled := ROL(ends, 9);
  back := ROR(ends, two - 1);
  all := AND(BYTE#7, 6, 3);
  coded := UINT_TO_BCD_WORD(1234);
  decoded := WORD_BCD_TO_UINT(coded);
  bad := BCD_TO_UINT(IN := WORD#16#1A, ENO => bad_ok);
  truth := INT_TO_BOOL(two);
  cut := INT_TO_SINT(two * 150);
END_PROGRAM
