(* expect: SAFE *)
(* property: {kind: absence, subtype: overflow} *)
(* why: the sum is widened *)
PROGRAM Main VAR_INPUT a, b : INT; END_VAR VAR y : INT; END_VAR y := (a + b) / 2; END_PROGRAM
