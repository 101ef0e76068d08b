(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target codesys *)
(* why: only the neighbouring bit is written *)
PROGRAM Main
  VAR all AT %QB0 : BYTE; lamp AT %QX0.1 : BOOL; setpoint AT %QX0.2 : BOOL; ram : BOOL; END_VAR
  lamp := TRUE;
  ram := setpoint;
END_PROGRAM
