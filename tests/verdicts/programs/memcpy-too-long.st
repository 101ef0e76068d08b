(* expect: VIOLATION *)
(* property: {kind: absence, subtype: array_bounds} *)
(* why: the copy overruns *)
PROGRAM Main VAR_INPUT k : USINT; END_VAR VAR a : ARRAY[0..3] OF BYTE; b : ARRAY[0..9] OF BYTE; END_VAR IF k <= 5 THEN MEMCPY(ADR(a), ADR(b), k); END_IF END_PROGRAM
