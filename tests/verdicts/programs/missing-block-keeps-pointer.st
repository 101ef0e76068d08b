(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "level = 0"} *)
(* flags: --stub-missing *)
(* why: it may write through what it was given earlier *)
PROGRAM Main
  VAR level : INT; link : Modbus; END_VAR
  link.Setup(ADR(level));
  level := 0;
  link();
END_PROGRAM
