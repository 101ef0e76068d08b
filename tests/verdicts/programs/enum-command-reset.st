(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: the command goes back to its first value *)
TYPE Order : (Idle, Start, Stop); END_TYPE
VAR_GLOBAL order : Order; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR CASE order OF Order.Start: ram := TRUE; Order.Stop: ram := FALSE; END_CASE order := Order.Idle; END_PROGRAM
