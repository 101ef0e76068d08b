(* stc target: codesys *)
(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y <= 50"} *)
(* why: only a limit and a reset, although the limit stores less than its bound; the HMI writes 80 *)
VAR_GLOBAL sp : INT := 20; END_VAR
PROGRAM Main
  VAR_INPUT door, factory : BOOL; END_VAR VAR y : INT; END_VAR
  IF door AND sp > 30 THEN sp := 25; ELSIF factory THEN sp := 50; END_IF;
  y := sp;
END_PROGRAM
