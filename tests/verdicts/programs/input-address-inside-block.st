(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT valve.open"} *)
(* why: a block's own input address is free *)
FUNCTION_BLOCK Valve
  VAR limit AT %I* : BOOL; END_VAR
  VAR_OUTPUT open : BOOL; END_VAR
  open := limit;
END_FUNCTION_BLOCK
PROGRAM Main
  VAR valve : Valve; END_VAR
  valve();
END_PROGRAM
