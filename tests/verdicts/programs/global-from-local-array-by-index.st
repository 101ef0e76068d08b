(* expect: SAFE *)
(* property: {kind: invariant, expression: "g <= 7"} *)
(* why: it copies from a table *)
VAR_GLOBAL g : INT; END_VAR
PROGRAM Main VAR_INPUT k : USINT; go : BOOL; END_VAR VAR t : ARRAY[0..63] OF INT := [40(0), 24(7)]; END_VAR IF go AND k < 64 THEN g := t[k]; END_IF END_PROGRAM
