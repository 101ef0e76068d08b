(* expect: SAFE *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* environment: {private: [jog]} *)
(* why: nothing outside writes it *)
VAR_GLOBAL jog : BOOL; END_VAR
PROGRAM Main VAR ram : BOOL; END_VAR ram := jog; END_PROGRAM
