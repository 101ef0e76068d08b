(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT r[3] OR n >= 3"} *)
(* why: each element is written from the one before *)
VAR_GLOBAL r : ARRAY[1..3] OF BOOL; END_VAR
PROGRAM Main VAR_INPUT x : BOOL; END_VAR VAR k, n : INT; END_VAR IF n < 9 THEN n := n + 1; END_IF FOR k := 3 TO 2 BY -1 DO r[k] := r[k - 1]; END_FOR r[1] := x; END_PROGRAM
