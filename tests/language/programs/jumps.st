(* expect: skipped=0; sum=6; cells=6; trail=21212; escaped=2; woven=1231234 *)
PROGRAM Main
  VAR skipped, sum, cells, escaped, i, j : INT; trail, woven : DINT; END_VAR
  JMP over;
  skipped := 1;
over:
again:
  i := i + 1;
  sum := sum + i;
  IF i < 3 THEN JMP again; END_IF;

  i := 0;
row:
  j := 0;
cell:
  cells := cells + 1;
  j := j + 1;
  IF j < 3 THEN JMP cell; END_IF;
  i := i + 1;
  IF i < 2 THEN JMP row; END_IF;

  (* This enters its loop in the middle. *)
  JMP middle;
top:
  trail := trail * 10 + 1;
middle:
  trail := trail * 10 + 2;
  IF trail < 1000 THEN JMP top; END_IF;

  FOR escaped := 1 TO 9 DO
    IF escaped = 2 THEN JMP one; END_IF;
  END_FOR;

  (* These loops overlap, and neither holds the other. *)
one:
  woven := woven * 10 + 1;
two:
  woven := woven * 10 + 2;
  IF woven = 12 THEN woven := 123; JMP one; END_IF;
  woven := woven * 10 + 3;
  IF woven < 0 THEN JMP two; END_IF;
  woven := woven * 10 + 4;
END_PROGRAM
