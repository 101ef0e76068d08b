(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: an address needs no declaration *)
PROGRAM Main
  VAR ram : BOOL; END_VAR
  ram := %IX0.3 AND %MW4 = 7 AND %QW9 = 2;
END_PROGRAM
