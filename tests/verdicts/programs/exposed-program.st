(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the pragma on the program covers its variables *)
{attribute 'symbol' := 'readwrite'}
PROGRAM Main
  VAR force : BOOL; END_VAR
  VAR ram : BOOL; END_VAR
  ram := force;
END_PROGRAM
