(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT q"} *)
(* flags: --entry Take *)
(* why: the caller may change it between calls *)
FUNCTION_BLOCK Take
  VAR_IN_OUT command : INT; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := command = 4;
  command := 1;
END_FUNCTION_BLOCK
