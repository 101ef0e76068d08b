(* expect: SAFE *)
(* property: {kind: invariant, expression: "y <= 200"} *)
(* environment: {assume: ["x >= 0 AND x <= 100"]} *)
(* why: the sensor has a range *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR y : INT; END_VAR y := x * 2; END_PROGRAM
