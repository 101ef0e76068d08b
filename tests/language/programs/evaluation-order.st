(* expect: sum=3; pair=12; cells[1]=2; cells[2]=0; chain=5; link=5; flag=TRUE; seen=1 *)
FUNCTION Bump : INT
  VAR_IN_OUT n : INT; END_VAR
  n := n + 1;
  Bump := n;
END_FUNCTION

FUNCTION Digits : INT
  VAR_INPUT tens, ones : INT; END_VAR
  Digits := 10 * tens + ones;
END_FUNCTION

PROGRAM Main
  VAR a, b, i : INT := 1; sum, pair, chain, link, seen : INT; cells : ARRAY[1..2] OF INT; flag : BOOL; END_VAR
  sum := a + Bump(a);
  pair := Digits(b, Bump(b));
  cells[i] := Bump(i);
  chain := link := 5;
  seen := SEL(G := flag, IN0 := 1, IN1 := 2, ENO => flag);
END_PROGRAM
