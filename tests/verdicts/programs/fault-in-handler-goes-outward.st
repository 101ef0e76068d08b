(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: nothing catches the second division *)
PROGRAM Main
  VAR_INPUT d : INT; END_VAR
  VAR x : INT; END_VAR
  __TRY x := 5 / d; __CATCH x := 6 / d; __ENDTRY
END_PROGRAM
