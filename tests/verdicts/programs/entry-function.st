(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* flags: --entry Share *)
(* why: the divisor is free *)
FUNCTION Share : INT
  VAR_IN_OUT parts : ARRAY[1..2] OF INT; END_VAR
  Share := 100 / (parts[2] - 3);
END_FUNCTION
