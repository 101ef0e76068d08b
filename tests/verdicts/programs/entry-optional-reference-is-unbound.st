(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* flags: --target twincat --entry Scale *)
(* why: the block expects an unbound reference, and follows it all the same *)
FUNCTION_BLOCK Scale
  VAR_INPUT factor : REFERENCE TO INT; END_VAR VAR_OUTPUT error : BOOL; y : INT; END_VAR
  error := NOT __ISVALIDREF(factor);
  y := factor;
END_FUNCTION_BLOCK
