(* expect: VIOLATION *)
(* property: {kind: assertion, expression: "d <> 0", location: "assertion-in-second-instance.st:5"} *)
(* why: the second instance is given zero *)
FUNCTION_BLOCK B VAR_INPUT d : INT; END_VAR VAR y : INT; END_VAR
  y := d;
END_FUNCTION_BLOCK
PROGRAM Main VAR one, two : B; END_VAR one(d := 1); two(d := 0); END_PROGRAM
