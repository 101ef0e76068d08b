(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target matiec *)
(* why: handing an output to a block is not writing it *)
FUNCTION_BLOCK Peek
  VAR_IN_OUT word_in : INT; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := word_in = 4;
END_FUNCTION_BLOCK
PROGRAM Main
  VAR setpoint AT %QW0 : INT; ram : BOOL; peek : Peek; END_VAR
  peek(word_in := setpoint, q => ram);
END_PROGRAM
