(* expect: VIOLATION *)
(* property: {kind: assertion, expression: "y = 0", location: "assertion-before-statement.st:6"} *)
(* why: y is 1 for a moment *)
PROGRAM Main VAR y : INT; END_VAR
  y := 1;
  y := 0;
END_PROGRAM
