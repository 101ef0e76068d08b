(* expect: UNKNOWN *)
(* property: {kind: invariant, expression: "g <= 7"} *)
(* flags: --stub-missing *)
(* why: it is written from a block with no body *)
VAR_GLOBAL g : INT; END_VAR
PROGRAM Main VAR_INPUT go : BOOL; END_VAR VAR m : Missing; END_VAR IF go THEN m(); g := m.out; END_IF END_PROGRAM
