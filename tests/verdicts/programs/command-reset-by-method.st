(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the method only clears it *)
FUNCTION_BLOCK Button
  VAR_INPUT pressed : BOOL; END_VAR
  METHOD Take : BOOL Take := pressed; pressed := FALSE; END_METHOD
END_FUNCTION_BLOCK
VAR_GLOBAL start : Button; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR ram := start.Take(); END_PROGRAM
