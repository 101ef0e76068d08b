(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: one instance is handed a command and then a variable that is set elsewhere *)
FUNCTION_BLOCK Take
  VAR_IN_OUT command : BOOL; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := command;
  command := FALSE;
END_FUNCTION_BLOCK
VAR_GLOBAL jog, other : BOOL; END_VAR
PROGRAM Main
  VAR ram : BOOL; take : Take; END_VAR
  other := TRUE;
  take(command := other);
  take(command := jog, q => ram);
END_PROGRAM
