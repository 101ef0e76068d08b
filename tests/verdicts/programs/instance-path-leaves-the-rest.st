(* expect: SAFE *)
(* property: {kind: invariant, expression: "tag.n <= 5"} *)
(* why: the count does not depend on the path *)
FUNCTION_BLOCK Tag
  VAR {attribute 'instance-path'} path : STRING(20); n : INT; END_VAR
  IF n < 5 THEN n := n + 1; END_IF
END_FUNCTION_BLOCK
PROGRAM Main VAR tag : Tag; END_VAR tag(); END_PROGRAM
