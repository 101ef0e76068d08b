(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT young"} *)
(* flags: --target codesys --cycle 1h *)
(* why: the difference wraps too *)
PROGRAM Main
  VAR start : TIME; started, old, young : BOOL; END_VAR
  IF NOT started THEN start := TIME(); started := TRUE; END_IF
  young := old AND TIME() - start < T#2h;
  old := old OR TIME() - start > T#5h;
END_PROGRAM
