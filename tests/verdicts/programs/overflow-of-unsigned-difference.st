(* expect: VIOLATION *)
(* property: {kind: absence, subtype: overflow} *)
(* why: it goes below zero *)
PROGRAM Main VAR_INPUT x : UDINT; END_VAR VAR y : UDINT; END_VAR y := x - 1; END_PROGRAM
