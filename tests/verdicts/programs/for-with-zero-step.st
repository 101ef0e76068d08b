(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: the step may be zero *)
PROGRAM Main VAR_INPUT n : SINT; END_VAR VAR k, y : INT; END_VAR FOR k := 0 TO 5 BY n DO y := 1; END_FOR; END_PROGRAM
