(* expect: UNKNOWN *)
(* property: {kind: absence, subtype: array_bounds} *)
(* flags: --stub-missing *)
(* why: its bounds are not known *)
PROGRAM Main
  VAR_INPUT k : INT; END_VAR
  VAR link : Modbus; END_VAR
  link.registers[k] := 1;
END_PROGRAM
