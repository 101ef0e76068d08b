(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the action only clears it *)
VAR_GLOBAL jog : BOOL; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR Take(); END_PROGRAM
ACTION Take: ram := jog; jog := FALSE; END_ACTION
