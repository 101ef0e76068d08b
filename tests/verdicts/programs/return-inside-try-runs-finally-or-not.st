(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "cleaned"} *)
(* why: whether RETURN runs FINALLY is unknown *)
PROGRAM Main VAR cleaned : BOOL; END_VAR
__TRY RETURN; __CATCH ; __FINALLY cleaned := TRUE; __ENDTRY
END_PROGRAM
