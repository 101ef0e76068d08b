(* expect: lazy=0; chained=FALSE *)
(* expect matiec: plain=0; picked=2 *)
(* expect codesys: plain=2; picked=1 *)
FUNCTION Count : BOOL
  VAR_IN_OUT calls : INT; END_VAR
  calls := calls + 1;
  Count := TRUE;
END_FUNCTION

PROGRAM Main
  VAR no, chained, x : BOOL; yes : BOOL := TRUE; plain, lazy, picked, zero : INT; END_VAR
  x := no AND Count(plain);
  x := yes OR Count(plain);
  x := yes OR_ELSE Count(lazy);
  chained := zero <> 0 AND_THEN 10 / zero > 1;
  x := SEL(no, Count(picked), Count(picked));
END_PROGRAM
