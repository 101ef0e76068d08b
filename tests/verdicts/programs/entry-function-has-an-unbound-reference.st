(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* flags: --target twincat --entry Scaled *)
(* why: the function expects an unbound reference, and follows it all the same *)
FUNCTION Scaled : INT
  VAR_INPUT factor : REFERENCE TO INT; END_VAR
  IF NOT __ISVALIDREF(factor) THEN Scaled := 0; END_IF;
  Scaled := factor;
END_FUNCTION
