(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT lamp"} *)
(* flags: --target codesys *)
(* why: the word covers the bit *)
PROGRAM Main
  VAR all AT %QW0 : WORD; lamp AT %QX0.1 : BOOL; END_VAR
  lamp := FALSE;
  all := 16#FFFF;
END_PROGRAM
