(* expect: SAFE *)
(* property: {kind: invariant, expression: "g[0] <= 7"} *)
(* why: it copies from another place of a table *)
VAR_GLOBAL g : ARRAY[0..3] OF INT; END_VAR
PROGRAM Main VAR_INPUT k : USINT; go : BOOL; END_VAR VAR t : ARRAY[0..3] OF INT := [0, 7, 7, 7]; END_VAR IF go AND k < 4 THEN g[0] := t[k]; END_IF END_PROGRAM
