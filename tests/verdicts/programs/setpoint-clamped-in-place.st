(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT fast"} *)
(* why: limiting a setpoint in place gives it no value of its own *)
VAR_GLOBAL setpoint : INT; END_VAR
PROGRAM Main
  VAR fast : BOOL; END_VAR
  setpoint := LIMIT(0, setpoint, 100);
  fast := setpoint > 50;
END_PROGRAM
