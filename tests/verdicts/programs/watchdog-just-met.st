(* expect: SAFE *)
(* property: {kind: termination} *)
(* flags: --watchdog 100 *)
(* why: a hundred passes are allowed *)
PROGRAM Main VAR k, n : INT; END_VAR FOR k := 1 TO 100 DO n := k; END_FOR; END_PROGRAM
