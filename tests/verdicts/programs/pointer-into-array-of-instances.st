(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: the pointer leaves one instance's buffer *)
FUNCTION_BLOCK B VAR buffer : ARRAY[0..3] OF BYTE; p : POINTER TO BYTE; END_VAR p := ADR(buffer); p[4] := 1; END_FUNCTION_BLOCK
PROGRAM Main VAR b : ARRAY[1..2] OF B; END_VAR b[1](); END_PROGRAM
