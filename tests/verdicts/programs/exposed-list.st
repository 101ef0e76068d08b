(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "count <= 5"} *)
(* why: the pragma on the list covers its variables *)
{attribute 'symbol' := 'readwrite'}
VAR_GLOBAL count : INT; END_VAR
PROGRAM Main IF count < 5 THEN count := count + 1; END_IF END_PROGRAM
