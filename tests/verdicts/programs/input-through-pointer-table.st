(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the input is read through a pointer *)
PROGRAM Main VAR raw AT %IW0 : INT; p : POINTER TO INT; ram : BOOL; END_VAR p := ADR(raw); ram := p^ = 77; END_PROGRAM
