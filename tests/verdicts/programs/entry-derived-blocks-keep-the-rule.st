(* expect: SAFE *)
(* property: {kind: absence, subtype: array_bounds} *)
(* flags: --target twincat --entry User *)
(* why: every block that the caller can pass gives an index that fits *)
FUNCTION_BLOCK Base METHOD Slot : INT Slot := 1; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK ABSTRACT Middle EXTENDS Base END_FUNCTION_BLOCK
FUNCTION_BLOCK Derived EXTENDS Middle METHOD Slot : INT Slot := 3; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK User
  VAR_IN_OUT device : Base; END_VAR VAR table : ARRAY[0..3] OF INT; END_VAR
  table[device.Slot()] := 1;
END_FUNCTION_BLOCK
