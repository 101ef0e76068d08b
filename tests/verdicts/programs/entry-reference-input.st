(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT q"} *)
(* flags: --entry Take *)
(* why: the reference may be bound to any value *)
FUNCTION_BLOCK Take
  VAR_INPUT command : REFERENCE TO INT; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  IF __ISVALIDREF(command) THEN q := command = 4; END_IF
END_FUNCTION_BLOCK
