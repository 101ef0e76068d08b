(* expect: SAFE *)
(* property: {kind: invariant, expression: "B.seen = A.sent"} *)
(* why: both programs name one output *)
PROGRAM A
  VAR sent AT %QW0 : INT; raw AT %IW0 : INT; END_VAR
  sent := raw;
END_PROGRAM
PROGRAM B
  VAR got AT %QW0 : INT; seen : INT; END_VAR
  seen := got;
END_PROGRAM
