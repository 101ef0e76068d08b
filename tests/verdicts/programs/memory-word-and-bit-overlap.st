(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target codesys *)
(* why: each may be set *)
PROGRAM Main VAR w AT %MW0 : WORD; b AT %MX0.0 : BOOL; ram : BOOL; END_VAR ram := b AND w = 16#0101; END_PROGRAM
