(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "x = 0"} *)
(* flags: --stub-missing *)
(* why: an address may travel as an integer *)
PROGRAM Main VAR x : INT; where : LWORD; END_VAR where := ADR(x); Fill(where + 0, 2); END_PROGRAM
