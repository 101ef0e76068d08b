(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT q"} *)
(* flags: --entry Edge *)
(* why: an edge input is free *)
FUNCTION_BLOCK Edge
  VAR_INPUT jog : BOOL R_EDGE; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := jog;
END_FUNCTION_BLOCK
