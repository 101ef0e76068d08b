(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: stores are not checked *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR k : INT(0..3); a : ARRAY[0..3] OF INT; END_VAR k := x; a[k] := 1; END_PROGRAM
