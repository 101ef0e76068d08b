(* expect matiec: i=127; passes=3 *)
(* expect codesys: stops=Repeats *)
PROGRAM Main
  VAR i : SINT; passes : SINT; END_VAR
  FOR i := 125 TO 127 DO // codesys: W0609
    passes := passes + 1;
  END_FOR;
END_PROGRAM
