(* expect: SAFE *)
(* property: {kind: invariant, expression: "stage <= 20"} *)
(* why: the code moves it from its initial value *)
VAR_GLOBAL stage : INT; END_VAR
PROGRAM Main VAR_INPUT x : BOOL; END_VAR
IF x THEN CASE stage OF 0: stage := 10; 10: stage := 20; 20: stage := 0; END_CASE END_IF END_PROGRAM
