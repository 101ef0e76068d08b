(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the block only clears what it is handed *)
FUNCTION_BLOCK Take
  VAR_IN_OUT command : BOOL; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := command;
  command := FALSE;
END_FUNCTION_BLOCK
VAR_GLOBAL jog : BOOL; END_VAR
PROGRAM Main
  VAR ram : BOOL; take : Take; END_VAR
  take(command := jog, q => ram);
END_PROGRAM
