(* expect: VIOLATION *)
(* property: {kind: invariant, expression: "w = 0"} *)
(* flags: --target codesys *)
(* why: the array covers the word *)
PROGRAM Main VAR a AT %QW0 : ARRAY[0..3] OF WORD; w AT %QW1 : WORD; END_VAR w := 0; a[1] := 5; END_PROGRAM
