(* expect: joined='abcdef!'; short='abc'; size=7; found=3; part='cd'; before=TRUE; last='b'; number='-42'; parsed=17; first=97;
   wide="xyz"; wide_size=3; narrowed='xyz'; picked='on' *)
(* expect matiec: capacity=127 *)
(* expect codesys: capacity=81 *)
PROGRAM Main
  VAR
    start : STRING := 'abc'; joined, part, last, number, narrowed, picked : STRING; short : STRING(3); wide : WSTRING := "xy";
    size, found, parsed, wide_size, capacity : INT; before : BOOL; first : BYTE;
  END_VAR
  joined := CONCAT(start, 'def', '!');
  short := joined;
  size := LEN(joined);
  found := FIND(joined, 'cd');
  part := MID(IN := joined, L := 2, P := found);
  before := start < joined;
  last := MAX(start, 'b');
  picked := SEL(before, 'off', 'on');
  number := INT_TO_STRING(-42);
  parsed := STRING_TO_INT('17');
  first := start[0];
  wide := CONCAT(wide, "z");
  wide_size := LEN(wide);
  narrowed := WSTRING_TO_STRING(wide);
  capacity := SIZEOF(start);
END_PROGRAM
