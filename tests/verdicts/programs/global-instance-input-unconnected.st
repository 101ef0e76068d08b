(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT valve.q"} *)
(* why: nothing writes the pin *)
FUNCTION_BLOCK Valve VAR_INPUT force : BOOL; END_VAR VAR_OUTPUT q : BOOL; END_VAR q := force; END_FUNCTION_BLOCK
VAR_GLOBAL valve : Valve; END_VAR
PROGRAM Main valve(); END_PROGRAM
