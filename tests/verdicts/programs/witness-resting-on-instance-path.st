(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "named"} *)
(* why: only a run leaves it empty *)
FUNCTION_BLOCK Tag
  VAR {attribute 'instance-path'} path : STRING(20); END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := path <> '';
END_FUNCTION_BLOCK
PROGRAM Main VAR tag : Tag; named : BOOL; END_VAR tag(q => named); END_PROGRAM
