(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: a handler does not see a stray index *)
PROGRAM Main
  VAR_INPUT k : INT; END_VAR
  VAR a : ARRAY[0..3] OF INT; END_VAR
  __TRY a[k] := 1; __CATCH a[0] := 0; __ENDTRY
END_PROGRAM
