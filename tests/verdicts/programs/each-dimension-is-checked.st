(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: the second index leaves its row *)
PROGRAM Main
  VAR_INPUT k : USINT; END_VAR
  VAR a : ARRAY[0..3, 0..3] OF INT; END_VAR
  IF k <= 4 THEN a[0, k] := 1; END_IF;
END_PROGRAM
