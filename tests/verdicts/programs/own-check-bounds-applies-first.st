(* expect: SAFE *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: the index is clamped *)
FUNCTION CheckBounds : DINT
  VAR_INPUT index, lower, upper : DINT; END_VAR
  CheckBounds := LIMIT(lower, index, upper);
END_FUNCTION
PROGRAM Main
  VAR_INPUT k : INT; END_VAR
  VAR a : ARRAY[0..3] OF INT; END_VAR
  a[k] := 1;
END_PROGRAM
