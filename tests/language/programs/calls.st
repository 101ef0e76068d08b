(* expect: scans=3; named=12; defaulted=15; ordered=7; rest=1; wide=2; inverted=FALSE; totals[1].total=6; totals[2].total=0; fresh=1;
   rises=2; falls=1; left=2; right=1 *)
FUNCTION Scale : INT
  VAR_INPUT n : INT; factor : INT := 5; END_VAR
  Scale := n * factor;
END_FUNCTION

FUNCTION Split : INT
  VAR_INPUT n : INT; END_VAR
  VAR_OUTPUT rest : INT; odd : BOOL; END_VAR
  Split := n / 2;
  rest := n MOD 2;
  odd := rest = 1;
END_FUNCTION

FUNCTION_BLOCK Sum
  VAR_INPUT n : INT; END_VAR
  VAR_OUTPUT total, fresh : INT; END_VAR
  VAR_TEMP scratch : INT; END_VAR
  scratch := scratch + 1;
  fresh := scratch;
  total := total + n;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Edges
  VAR_INPUT up : BOOL R_EDGE; down : BOOL F_EDGE; END_VAR
  VAR_OUTPUT rises, falls : INT; END_VAR
  IF up THEN rises := rises + 1; END_IF;
  IF down THEN falls := falls + 1; END_IF;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Swap
  VAR_IN_OUT a, b : INT; END_VAR
  VAR_TEMP old : INT; END_VAR
  old := a; a := b; b := old;
END_FUNCTION_BLOCK

PROGRAM Main
  VAR
    named, defaulted, ordered, rest, fresh, rises, falls : INT; wide : DINT; inverted, level : BOOL;
    totals : ARRAY[1..2] OF Sum; edges : Edges; swap : Swap; left, first : INT := 1; right : INT := 2;
  END_VAR
  named := Scale(factor := 4, n := 3);
  defaulted := Scale(n := 3);
  ordered := Split(15, rest, inverted);
  wide := Split(n := 5, NOT odd => inverted);
  totals[first](n := 2, fresh => fresh);
  level := NOT level;
  edges(up := level, down := level, rises => rises, falls => falls);
  swap(a := left, b := right);
END_PROGRAM
