(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: MOVE of zero is how a drawing resets a word *)
VAR_GLOBAL mode : INT; END_VAR
PROGRAM Main
  VAR ram : BOOL; tmp : INT; END_VAR
  ram := mode = 3;
  tmp := MOVE(0);
  mode := tmp;
END_PROGRAM
