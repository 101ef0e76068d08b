(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT outer"} *)
(* why: the inner handler does not cover its FINALLY *)
PROGRAM Main
  VAR_INPUT d : INT; END_VAR
  VAR x : INT; outer : BOOL; END_VAR
  __TRY
    __TRY x := 1; __CATCH x := 2; __FINALLY x := 6 / d; __ENDTRY
  __CATCH outer := TRUE;
  __ENDTRY
END_PROGRAM
