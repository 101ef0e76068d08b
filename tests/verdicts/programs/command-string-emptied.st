(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the text is only ever emptied *)
VAR_GLOBAL order : STRING(8); END_VAR
PROGRAM Main
  VAR ram : BOOL; END_VAR
  ram := order = 'GO';
  order := '';
END_PROGRAM
