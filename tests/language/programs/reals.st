(* expect: same=TRUE; differs=TRUE; lost=16777216.0; root=1.5; power=8.0; cube=-8.0; cut=-2; mixed=7.5 *)
(* expect matiec: tie=2; down=-2; floor=0; highest=1.0; limited=0.0; crossed=5 *)
(* expect codesys: tie=3; down=-3; highest=1.0; crossed=3 *)
PROGRAM Main
  VAR
    tenth : REAL := 0.1; fine : LREAL := 0.1; lost : REAL := 16777216.0; two : REAL := 2.0; half : REAL := 2.5;
    root, power, cube, mixed, nan, highest, limited : REAL; same, differs : BOOL;
    tie, down, crossed : INT; three : INT := 3; cut : DINT; floor : UINT := 9;
  END_VAR
  same := tenth = 0.1;
  differs := tenth <> fine;
  lost := lost + 1.0 + 1.0;
  root := SQRT(two + 0.25);
  power := two ** 3;
  cube := EXPT(-two, three);
  mixed := three * half;
  tie := REAL_TO_INT(half);
  down := REAL_TO_INT(-half);
  floor := REAL_TO_UINT(-half);
  cut := TRUNC(-half);
  nan := SQRT(-two);
  highest := MAX(1.0, nan);
  limited := LIMIT(0.0, nan, 1.0);
  crossed := LIMIT(5, three, 3);
END_PROGRAM
