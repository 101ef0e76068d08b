(* expect: VIOLATION *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --target twincat --entry Dose *)
(* why: other code calls the meter, and so changes its output *)
FUNCTION_BLOCK Meter VAR_INPUT raw : INT; END_VAR VAR_OUTPUT flow : INT := 1; END_VAR flow := raw; END_FUNCTION_BLOCK
VAR_GLOBAL meter : Meter; END_VAR
FUNCTION_BLOCK Dose VAR_OUTPUT seconds : INT; END_VAR seconds := 100 / meter.flow; END_FUNCTION_BLOCK
