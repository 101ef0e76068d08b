(* expect: past=4; down=321; shrunk=3; either=6; halved=4; once=1; odd=9; unsigned=0 *)
PROGRAM Main
  VAR i, past, down, shrunk, either, halved, once, odd : INT; last : INT := 5; by_two : INT := -2; n : INT := 16; unsigned : UINT; END_VAR
  FOR past := 1 TO 3 DO END_FOR;
  FOR i := 3 TO 1 BY -1 DO down := down * 10 + i; END_FOR;
  FOR i := 1 TO last DO last := last - 1; shrunk := shrunk + 1; END_FOR;
  FOR i := 4 TO 1 BY by_two DO either := either + i; END_FOR;
  FOR unsigned := 3 TO 1 BY -1 DO END_FOR;
  WHILE n > 1 DO n := n / 2; halved := halved + 1; END_WHILE;
  REPEAT once := once + 1; CONTINUE; UNTIL TRUE END_REPEAT;
  i := 0;
  WHILE TRUE DO
    i := i + 1;
    IF i > 5 THEN EXIT; ELSIF i MOD 2 = 0 THEN CONTINUE; END_IF;
    odd := odd + i;
  END_WHILE;
END_PROGRAM
