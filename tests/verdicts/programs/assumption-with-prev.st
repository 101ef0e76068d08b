(* expect: SAFE *)
(* property: {kind: invariant, expression: "level <= 50"} *)
(* environment: {assume: ["level >= 0", "level <= PREV(level) + 5", "NOT pump -> level <= PREV(level)"]} *)
(* why: it rises only while the pump runs, by 5 at most *)
PROGRAM Main VAR_INPUT level : INT; END_VAR VAR pump : BOOL; END_VAR pump := level < 45; END_PROGRAM
