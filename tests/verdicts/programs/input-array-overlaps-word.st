(* expect: SAFE *)
(* property: {kind: invariant, expression: "w = a[1]"} *)
(* flags: --target codesys *)
(* why: the array covers the word *)
PROGRAM Main VAR a AT %IW0 : ARRAY[0..3] OF WORD; w AT %IW1 : WORD; END_VAR ; END_PROGRAM
