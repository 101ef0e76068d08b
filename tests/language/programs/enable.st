(* expect: scans=2; off=0; off_ok=FALSE; on=3; on_ok=TRUE; own=0; own_ok=FALSE; spare=9; refused=FALSE; counted=0; block_ok=FALSE; text='' *)
(* expect matiec: later.n=0; beyond=0; beyond_ok=FALSE *)
(* expect codesys: later.n=2; beyond=20; beyond_ok=TRUE *)
FUNCTION Twice : INT
  VAR_INPUT n : INT; END_VAR
  VAR_OUTPUT copy : INT; END_VAR
  Twice := 2 * n;
  copy := n;
  ENO := n > 0;
END_FUNCTION

FUNCTION_BLOCK Tally
  VAR_OUTPUT n : INT; END_VAR
  n := n + 1;
END_FUNCTION_BLOCK

PROGRAM Main
  VAR
    no, on_ok, beyond_ok : BOOL; off_ok, own_ok, refused, block_ok : BOOL := TRUE;
    off, on, own, spare, counted, beyond, k : INT := 9; tally, later : Tally; text : STRING := 'x';
  END_VAR
  off := ADD(EN := no, IN1 := 1, IN2 := 2, ENO => off_ok);
  on := ADD(EN := NOT no, IN1 := 1, IN2 := 2, ENO => on_ok);
  own := Twice(EN := no, n := 4, copy => spare, ENO => own_ok);
  Twice(n := -1, ENO => refused);
  text := CONCAT(EN := no, IN1 := 'a', IN2 := 'b');
  beyond := MUX(K := k, IN0 := 10, IN1 := 20, ENO => beyond_ok);
  tally(EN := no, n => counted);
  block_ok := tally.ENO;
  later(EN := no);
  later();
END_PROGRAM
