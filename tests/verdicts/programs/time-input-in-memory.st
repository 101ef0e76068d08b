(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "NOT ram"} *)
(* flags: --target matiec *)
(* why: a TIME is free though its address is taken *)
PROGRAM Main VAR_INPUT d : TIME; END_VAR VAR ram : BOOL; p : REF_TO TIME; END_VAR p := REF(d); ram := p^ = T#3s; END_PROGRAM
