(* expect: VIOLATION *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --target twincat --entry Share *)
(* why: the caller may pass a block that overrides the method *)
FUNCTION_BLOCK Base METHOD Size : INT Size := 1; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK Derived EXTENDS Base METHOD Size : INT Size := 0; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK Share VAR_IN_OUT whole : Base; END_VAR VAR part : INT; END_VAR part := 10 / whole.Size(); END_FUNCTION_BLOCK
