(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the block writes only the status of its drive *)
TYPE Drive : STRUCT command : BOOL; status : INT; END_STRUCT END_TYPE
FUNCTION_BLOCK Axis
  VAR_INPUT drive : REFERENCE TO Drive; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := drive.command;
  drive.status := 5;
END_FUNCTION_BLOCK
VAR_GLOBAL drives : ARRAY[1..4] OF Drive; END_VAR
PROGRAM Main
  VAR ram : BOOL; k : INT; axes : ARRAY[1..4] OF Axis; END_VAR
  FOR k := 1 TO 4 DO axes[k](drive := drives[k]); END_FOR;
  ram := axes[2].q;
END_PROGRAM
