(* expect: SAFE *)
(* property: {kind: termination} *)
(* flags: --target twincat --entry Scale *)
(* why: passing an unbound reference is no fault, and the method does not follow it *)
FUNCTION_BLOCK Scale
  VAR y : INT; END_VAR
  METHOD Load VAR_INPUT factor : REFERENCE TO INT; END_VAR IF __ISVALIDREF(factor) THEN y := factor; END_IF; END_METHOD
END_FUNCTION_BLOCK
