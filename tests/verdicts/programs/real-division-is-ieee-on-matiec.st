(* expect: SAFE *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --target matiec *)
(* why: the result is infinite *)
PROGRAM Main VAR_INPUT a : REAL; END_VAR VAR y : REAL; END_VAR y := 1.0 / a; END_PROGRAM
