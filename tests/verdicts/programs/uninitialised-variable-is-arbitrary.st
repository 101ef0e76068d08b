(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "count <> 7"} *)
(* why: no_init leaves what was in memory *)
PROGRAM Main
  VAR {attribute 'no_init'} count : INT; END_VAR
  ;
END_PROGRAM
