(* expect: SAFE *)
(* property: {kind: absence, subtype: div_zero} *)
(* why: the handler takes it *)
PROGRAM Main VAR_INPUT d : INT; END_VAR VAR y : INT; END_VAR __TRY y := 5 / d; __CATCH y := 0; __ENDTRY END_PROGRAM
