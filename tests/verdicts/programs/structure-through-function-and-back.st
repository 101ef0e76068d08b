(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the function changes only the status *)
TYPE Drive : STRUCT command : BOOL; status : INT; END_STRUCT END_TYPE
FUNCTION Mark : Drive
  VAR_INPUT old : Drive; END_VAR
  Mark := old;
  Mark.status := 3;
END_FUNCTION
VAR_GLOBAL drive : Drive; END_VAR
PROGRAM Main
  VAR ram : BOOL; END_VAR
  drive := Mark(drive);
  ram := drive.command;
END_PROGRAM
