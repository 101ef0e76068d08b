(* expect: grid[1,0]=1; grid[1,2]=7; grid[2,0]=7; grid[2,1]=0; line.head.x=1; line.head.y=9; line.tail.x=3; line.tail.y=2;
   copy.tail.x=3; path[0].y=2; path[1].x=4; path[2].y=2; speed=50; mode=Auto; local=Second; same=TRUE; picked=30; rows[1][0]=3 *)
(* expect matiec: level=100; offset=-5 *)
(* expect codesys: level=150; offset=0 *)
PROGRAM Main
  VAR
    grid : ARRAY[1..Height, 0..Height] OF INT := [1, 2, 2(7)];
    line : Segment := (head := (y := 9)); copy : Segment;
    path : ARRAY[0..2] OF Point := [1(), (x := 4)];
    rows : ARRAY[0..1] OF Pair := [[1, 2], [3, 4]];
    speed : Speed; mode : Mode; local : (First, Second); same : BOOL;
    level : INT(0..100); offset : INT(-5..5); much : INT := 150; picked : INT;
  END_VAR
  VAR CONSTANT Height : INT := 2; Table : ARRAY[1..3] OF INT := [10, 20, 30]; END_VAR
  copy := line;
  local := Second;
  same := Auto = mode;
  level := much;
  picked := Table[Height + 1];
END_PROGRAM

TYPE
  Segment : STRUCT head : Point := (x := 1); tail : Point := (x := 3); END_STRUCT;
  Point : STRUCT x : INT; y : INT := 2; END_STRUCT;
  Pair : ARRAY[0..1] OF INT;
  Speed : INT := 50;
  Mode : (Manual, Auto) := Auto;
  Gear : (Low, Auto);
END_TYPE
