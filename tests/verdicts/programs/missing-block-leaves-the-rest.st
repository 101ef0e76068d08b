(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT (up AND down)"} *)
(* flags: --stub-missing *)
(* why: the interlock holds whatever it returns *)
PROGRAM Main
  VAR up, down : BOOL; link : Modbus; END_VAR
  link();
  up := link.up;
  down := link.down AND NOT up;
END_PROGRAM
