(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the simulation branch is switched off by a constant *)
VAR_GLOBAL sensor : BOOL; END_VAR
VAR_GLOBAL CONSTANT SIMULATE : BOOL := FALSE; END_VAR
PROGRAM Main
  VAR ram : BOOL; END_VAR
  IF SIMULATE THEN sensor := TRUE; END_IF;
  ram := sensor;
END_PROGRAM
