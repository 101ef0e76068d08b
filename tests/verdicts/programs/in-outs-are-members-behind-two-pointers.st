(* expect: SAFE *)
(* property: {kind: invariant, expression: "left.level = 1 AND right.level = 2 OR left.level = 2 AND right.level = 1"} *)
(* flags: --target twincat *)
(* why: each call writes the member of the instance that its pointer leads to *)
FUNCTION_BLOCK Tank VAR_INPUT level : INT; END_VAR ; END_FUNCTION_BLOCK
FUNCTION_BLOCK Fill VAR_IN_OUT a, b : INT; END_VAR a := 1; b := 2; END_FUNCTION_BLOCK
PROGRAM Main
  VAR_INPUT swapped : BOOL; END_VAR VAR left, right : Tank; fill : Fill; p, q : POINTER TO Tank; END_VAR
  left.level := 0; right.level := 0;
  IF swapped THEN p := ADR(right); q := ADR(left); ELSE p := ADR(left); q := ADR(right); END_IF;
  fill(a := p^.level, b := q^.level);
END_PROGRAM
