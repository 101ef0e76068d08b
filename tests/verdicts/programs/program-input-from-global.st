(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT Inst.ram"} *)
(* why: the global is an input *)
PROGRAM Main VAR_INPUT jog : BOOL; END_VAR VAR ram : BOOL; END_VAR ram := jog; END_PROGRAM
CONFIGURATION Plant VAR_GLOBAL g : BOOL; END_VAR RESOURCE Cpu ON PLC
TASK A(INTERVAL := T#20ms, PRIORITY := 0); PROGRAM Inst WITH A : Main(jog := g);
END_RESOURCE END_CONFIGURATION
