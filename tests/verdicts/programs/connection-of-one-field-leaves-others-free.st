(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT B.ram"} *)
(* environment: {connections: {B.got.speed: A.sent}} *)
(* why: only one field is connected *)
TYPE Order : STRUCT go : BOOL; speed : INT; END_STRUCT END_TYPE
PROGRAM A VAR_OUTPUT sent : INT; END_VAR sent := 1; END_PROGRAM
PROGRAM B VAR_INPUT got : Order; END_VAR VAR ram : BOOL; END_VAR ram := got.go; END_PROGRAM
