(* expect matiec: seen=0; shared=5 *)
(* expect codesys: seen=5; shared=5 *)
FUNCTION Poke : INT
  VAR_IN_OUT a, b : INT; END_VAR
  a := 5;
  Poke := b;
  b := 5;
END_FUNCTION

PROGRAM Main
  VAR seen, shared : INT; END_VAR
  seen := Poke(shared, shared);
END_PROGRAM
