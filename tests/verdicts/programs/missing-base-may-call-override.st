(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "NOT b.hit"} *)
(* flags: --stub-missing *)
(* why: the base may call the method *)
FUNCTION_BLOCK B EXTENDS Lib.Base
VAR_OUTPUT hit : BOOL; END_VAR
SUPER^();
METHOD OnCycle hit := TRUE; END_METHOD
END_FUNCTION_BLOCK
PROGRAM Main VAR b : B; END_VAR b(); END_PROGRAM
