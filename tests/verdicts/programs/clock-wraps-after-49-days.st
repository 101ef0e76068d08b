(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT backwards"} *)
(* flags: --target codesys --cycle 1h *)
(* why: TIME is 32 bits of milliseconds *)
PROGRAM Main
  VAR before : TIME; backwards : BOOL; END_VAR
  backwards := TIME() < before;
  before := TIME();
END_PROGRAM
