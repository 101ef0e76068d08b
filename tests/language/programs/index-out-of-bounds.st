(* expect: stops=OutOfBounds; caught=FALSE; cells[-1]=1 *)
PROGRAM Main
  VAR cells : ARRAY[-1..1] OF INT; i : INT := -1; caught : BOOL; END_VAR
  cells[i] := 1;
  __TRY cells[i + 3] := 1; __CATCH caught := TRUE; __ENDTRY
END_PROGRAM
