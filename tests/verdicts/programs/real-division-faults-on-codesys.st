(* expect: VIOLATION *)
(* property: {kind: absence, subtype: div_zero} *)
(* why: with no target named it must hold on both *)
PROGRAM Main VAR_INPUT a : REAL; END_VAR VAR y : REAL; END_VAR y := 1.0 / a; END_PROGRAM
