(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT changed"} *)
(* environment: {constants: [x]} *)
(* why: it is chosen once *)
PROGRAM Main VAR_INPUT x : INT; END_VAR VAR was : INT; begun, changed : BOOL; END_VAR changed := begun AND x <> was; was := x; begun := TRUE; END_PROGRAM
