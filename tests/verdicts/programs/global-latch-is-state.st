(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT alarm"} *)
(* why: the condition that sets it never holds *)
FUNCTION_BLOCK Check VAR_INPUT x : INT; END_VAR VAR_OUTPUT q : BOOL; END_VAR q := x = 0; END_FUNCTION_BLOCK
VAR_GLOBAL alarm : BOOL; END_VAR
PROGRAM Main VAR check : Check; END_VAR check(x := 1); alarm := alarm OR check.q; END_PROGRAM
