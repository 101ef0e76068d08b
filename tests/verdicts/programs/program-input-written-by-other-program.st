(* expect: SAFE *)
(* property: {kind: invariant, expression: "Sub.x = 5"} *)
(* why: Feed connects it *)
PROGRAM Feed Sub.x := 5; END_PROGRAM
PROGRAM Sub VAR_INPUT x : INT; END_VAR ; END_PROGRAM
