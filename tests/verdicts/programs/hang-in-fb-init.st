(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: the cold start never ends *)
FUNCTION_BLOCK B
VAR k : INT; END_VAR
METHOD FB_init : BOOL
VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR
WHILE k < 2 DO k := k * k; END_WHILE
END_METHOD
END_FUNCTION_BLOCK
PROGRAM Main VAR b : B; END_VAR ; END_PROGRAM
