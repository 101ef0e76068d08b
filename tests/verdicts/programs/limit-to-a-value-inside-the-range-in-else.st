(* stc target: codesys *)
(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y <= 50"} *)
(* why: the limit is in the ELSE, and the bound is on the left; the HMI writes 80 *)
VAR_GLOBAL sp : INT := 20; END_VAR
PROGRAM Main
  VAR_INPUT door, factory : BOOL; END_VAR VAR y : INT; END_VAR
  IF NOT door OR 30 >= sp THEN ; ELSE sp := 25; END_IF;
  IF factory THEN sp := 50; END_IF;
  y := sp;
END_PROGRAM
