(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: taking the address does not make the command written *)
TYPE Drive : STRUCT command : BOOL; status : INT; END_STRUCT END_TYPE
VAR_GLOBAL drives : ARRAY[1..4] OF Drive; END_VAR
PROGRAM Main
  VAR ram : BOOL; k : INT; p : POINTER TO Drive; END_VAR
  ram := drives[2].command;
  FOR k := 1 TO 4 DO p := ADR(drives[k]); p^.status := k; END_FOR;
END_PROGRAM
