(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "y = 0"} *)
(* flags: --target codesys *)
(* why: controllers differ *)
PROGRAM Main VAR x : REAL := -5.0; y : UINT; END_VAR y := REAL_TO_UINT(x); END_PROGRAM
