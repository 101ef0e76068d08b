(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT fast"} *)
(* why: the store can run only after a write from outside *)
VAR_GLOBAL setpoint : INT; END_VAR
PROGRAM Main
  VAR fast : BOOL; END_VAR
  IF setpoint > 100 THEN setpoint := 100; END_IF;
  fast := setpoint > 50;
END_PROGRAM
