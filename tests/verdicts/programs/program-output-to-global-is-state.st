(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT g"} *)
(* why: the connection writes it *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR_OUTPUT q : BOOL; END_VAR q := x > 3 AND x < 2; END_PROGRAM
CONFIGURATION Plant VAR_GLOBAL g : BOOL; END_VAR RESOURCE Cpu ON PLC
TASK A(INTERVAL := T#20ms, PRIORITY := 0); PROGRAM Inst WITH A : Main(q => g);
END_RESOURCE END_CONFIGURATION
