(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target matiec *)
(* why: the inner block only clears it *)
FUNCTION_BLOCK Inner
  VAR_IN_OUT command : BOOL; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  q := command; command := FALSE;
END_FUNCTION_BLOCK
FUNCTION_BLOCK Outer
  VAR_IN_OUT command : BOOL; END_VAR
  VAR_OUTPUT q : BOOL; END_VAR
  VAR inner : Inner; END_VAR
  inner(command := command, q => q);
END_FUNCTION_BLOCK
VAR_GLOBAL keys : ARRAY[1..3] OF BOOL; END_VAR
PROGRAM Main
  VAR ram : BOOL; outer : ARRAY[1..2] OF Outer; k : INT; END_VAR
  FOR k := 1 TO 2 DO outer[k](command := keys[k]); END_FOR;
  ram := outer[2].q;
END_PROGRAM
