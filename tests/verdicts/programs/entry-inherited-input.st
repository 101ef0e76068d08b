(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT q"} *)
(* flags: --entry Derived *)
(* why: the base's input is free too *)
FUNCTION_BLOCK Base
  VAR_INPUT jog : BOOL; END_VAR
END_FUNCTION_BLOCK
FUNCTION_BLOCK Derived EXTENDS Base
  VAR_OUTPUT q : BOOL; END_VAR
  q := jog;
END_FUNCTION_BLOCK
