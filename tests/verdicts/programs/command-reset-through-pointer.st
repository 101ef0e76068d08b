(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the store through the pointer only resets *)
VAR_GLOBAL mode : INT := 300; END_VAR
PROGRAM Main
  VAR ram : BOOL; p : POINTER TO INT; END_VAR
  p := ADR(mode);
  ram := p^ = 7;
  p^ := 300;
END_PROGRAM
