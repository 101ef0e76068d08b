(* expect: SAFE *)
(* property: {kind: invariant, expression: "first = all.0"} *)
(* flags: --target codesys *)
(* why: one bit has one value *)
PROGRAM Main
  VAR all AT %IW0 : WORD; first AT %IX0.0 : BOOL; END_VAR
  ;
END_PROGRAM
