(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* flags: --target twincat --entry User *)
(* why: the caller may pass a block that overrides the method *)
FUNCTION_BLOCK Base METHOD Slot : INT Slot := 1; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK ABSTRACT Middle EXTENDS Base END_FUNCTION_BLOCK
FUNCTION_BLOCK Derived EXTENDS Middle METHOD Slot : INT Slot := 9; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK User
  VAR_INPUT device : REFERENCE TO Base; END_VAR VAR table : ARRAY[0..3] OF INT; END_VAR
  table[device.Slot()] := 1;
END_FUNCTION_BLOCK
