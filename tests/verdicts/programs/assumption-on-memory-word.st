(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y <> 7"} *)
(* environment: {assume: ["w < 10"]} *)
(* flags: --target codesys *)
(* why: the assumption allows 7 *)
PROGRAM Main VAR w AT %MW0 : UINT; b AT %MB0 : BYTE; y : UINT; END_VAR y := w; END_PROGRAM
