(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* why: copying a constant over the command only resets it *)
TYPE Order : STRUCT go : BOOL; speed : INT; END_STRUCT END_TYPE
VAR_GLOBAL order : Order; END_VAR
VAR_GLOBAL CONSTANT NONE : Order := (go := FALSE, speed := 0); END_VAR
PROGRAM Main
  VAR ram : BOOL; END_VAR
  ram := order.go;
  order := NONE;
END_PROGRAM
