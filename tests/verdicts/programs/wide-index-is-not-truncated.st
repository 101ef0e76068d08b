(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: 2^32 is not 0 *)
PROGRAM Main
  VAR_INPUT far : BOOL; END_VAR
  VAR a : ARRAY[0..3] OF INT; k : LINT; END_VAR
  IF far THEN k := 4294967296; END_IF;
  a[k] := 1;
END_PROGRAM
