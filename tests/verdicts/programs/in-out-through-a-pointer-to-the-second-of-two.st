(* expect: VIOLATION *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --target twincat *)
(* why: the in-out is whichever instance the pointer leads to *)
FUNCTION_BLOCK Base METHOD Size : INT Size := 1; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK Derived EXTENDS Base METHOD Size : INT Size := 0; END_METHOD END_FUNCTION_BLOCK
FUNCTION_BLOCK Share VAR_IN_OUT whole : Base; END_VAR VAR part : INT; END_VAR part := 10 / whole.Size(); END_FUNCTION_BLOCK
PROGRAM Main
  VAR_INPUT plain : BOOL; END_VAR VAR base : Base; derived : Derived; share : Share; p : POINTER TO Base; END_VAR
  IF plain THEN p := ADR(base); ELSE p := ADR(derived); END_IF;
  share(whole := p^);
END_PROGRAM
