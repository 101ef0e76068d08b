(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the round trip changes only the status *)
TYPE Drive : STRUCT command : BOOL; status : INT; END_STRUCT END_TYPE
VAR_GLOBAL drive : Drive; END_VAR
PROGRAM Main
  VAR ram : BOOL; work : Drive; END_VAR
  work := drive;
  ram := work.command;
  work.status := 3;
  drive := work;
END_PROGRAM
