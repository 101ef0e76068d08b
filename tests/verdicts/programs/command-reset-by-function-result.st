(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the function always gives the initial value *)
FUNCTION Idle : INT
  Idle := 0;
END_FUNCTION
VAR_GLOBAL mode : INT; END_VAR
PROGRAM Main
  VAR ram : BOOL; END_VAR
  ram := mode = 3;
  mode := Idle();
END_PROGRAM
