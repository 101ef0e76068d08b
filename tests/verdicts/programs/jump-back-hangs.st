(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: a jump is a loop *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR
again: y := y + 1;
IF x = 1234 THEN JMP again; END_IF
END_PROGRAM
