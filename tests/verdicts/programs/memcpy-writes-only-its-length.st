(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the copy stops short of the command *)
TYPE Panel : STRUCT status : DINT; command : INT; END_STRUCT END_TYPE
VAR_GLOBAL panel : Panel; END_VAR
PROGRAM Main VAR ram : BOOL; n : DINT; END_VAR n := n + 1; MEMCPY(ADR(panel), ADR(n), 4); ram := panel.command = 9; END_PROGRAM
