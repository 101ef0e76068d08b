(* expect: short=6; long=15; corner=6; size=4; is_real=TRUE *)
FUNCTION Total : DINT
  VAR_IN_OUT cells : ARRAY[*] OF INT; END_VAR
  VAR i : DINT; END_VAR
  FOR i := LOWER_BOUND(cells, 1) TO UPPER_BOUND(cells, 1) DO Total := Total + cells[i]; END_FOR;
END_FUNCTION

FUNCTION_BLOCK Last
  VAR_IN_OUT grid : ARRAY[*, *] OF INT; END_VAR
  VAR_OUTPUT value : INT; END_VAR
  value := grid[UPPER_BOUND(grid, 1), UPPER_BOUND(grid, 2)];
END_FUNCTION_BLOCK

FUNCTION Measure : DINT
  VAR_INPUT value : ANY; END_VAR
  VAR_OUTPUT is_real : BOOL; END_VAR
  Measure := value.diSize;
  is_real := value.TypeClass = __SYSTEM.TYPE_CLASS.TYPE_REAL;
END_FUNCTION

PROGRAM Main
  VAR
    three : ARRAY[-1..1] OF INT := [1, 2, 3]; five : ARRAY[1..5] OF INT := [1, 2, 3, 4, 5];
    grid : ARRAY[1..2, 3..5] OF INT := [1, 2, 3, 4, 5, 6]; last : Last; short, long, size : DINT; corner : INT; x : REAL; is_real : BOOL;
  END_VAR
  short := Total(three);
  long := Total(five);
  last(grid := grid, value => corner);
  size := Measure(value := x, is_real => is_real);
END_PROGRAM
