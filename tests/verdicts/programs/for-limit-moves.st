(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* why: the limit is read on every pass *)
PROGRAM Main VAR k, n : INT; END_VAR n := 3; FOR k := 0 TO n DO IF k = 3 THEN k := 0; END_IF; END_FOR; END_PROGRAM
