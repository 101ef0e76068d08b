(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "y = 2"} *)
(* why: CODESYS gives milliseconds *)
PROGRAM Main VAR x : TIME := T#2s; y : DINT; END_VAR y := TIME_TO_DINT(x); END_PROGRAM
