(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: the index leaves the string *)
PROGRAM Main VAR_INPUT k : USINT; END_VAR VAR s : STRING(5); END_VAR IF k < 8 THEN s[k] := 65; END_IF END_PROGRAM
