(* expect: VIOLATION *)
(* property: {kind: termination} *)
(* flags: --watchdog 100 *)
(* why: one pass too many *)
PROGRAM Main VAR k, n : INT; END_VAR FOR k := 1 TO 101 DO n := k; END_FOR; END_PROGRAM
