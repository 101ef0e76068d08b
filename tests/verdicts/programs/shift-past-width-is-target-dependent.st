(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "y = 2"} *)
(* flags: --target codesys *)
(* why: controllers differ *)
PROGRAM Main VAR x : DWORD := 1; n : INT := 33; y : DWORD; END_VAR y := SHL(x, n); END_PROGRAM
