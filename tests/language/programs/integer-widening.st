(* expect: stored=-32768; kept=32768; above=TRUE; own=-32768; low=0; half=16384; mixed=TRUE; signed=FALSE;
   inverse=TRUE; folded=3.0; rest=-1; none=0; negated=-200; wide=4294967296 *)
PROGRAM Main
  VAR
    top : INT := 32767; stored, half, rest, none, zero, negated : INT; kept, own : DINT;
    full : WORD := 16#FFFF; low : WORD; one : BYTE := 1; big : UDINT := 16#FFFFFFFF; small : USINT := 200;
    minus : SINT := -1; long : DINT := -1; above, mixed, signed, inverse : BOOL; folded : REAL; wide : LINT;
  END_VAR
  stored := top + 1;
  kept := top + 1;
  above := full + 1 > full;
  own := ADD(top, 1);
  low := full + 1;
  half := (top + 1) / 2;
  mixed := small > minus;
  signed := big > long;
  inverse := (NOT one) = 16#FE;
  folded := 7 / 2;
  rest := INT#-7 MOD 3;
  none := top MOD zero;
  negated := -small;
  wide := UDINT_TO_LINT(big) + 1;
END_PROGRAM
