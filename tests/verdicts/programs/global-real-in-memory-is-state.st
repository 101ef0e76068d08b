(* expect: SAFE *)
(* property: {kind: invariant, expression: "gain <= 1.0"} *)
(* why: the code sets it, although its low bytes stay zero *)
VAR_GLOBAL gain : REAL; END_VAR
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR p : POINTER TO REAL; END_VAR p := ADR(gain); IF x THEN p^ := 1.0; END_IF END_PROGRAM
