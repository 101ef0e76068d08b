(* Edge detectors and bistables. *)

FUNCTION_BLOCK R_TRIG
  VAR_INPUT CLK : BOOL; END_VAR
  VAR_OUTPUT Q : BOOL; END_VAR
  VAR M : BOOL; END_VAR
  Q := NOT M AND CLK;
  M := CLK;
END_FUNCTION_BLOCK

FUNCTION_BLOCK F_TRIG
  VAR_INPUT CLK : BOOL; END_VAR
  VAR_OUTPUT Q : BOOL; END_VAR
  (* M says that CLK was low. Only MatIEC takes a low CLK at the first call for an edge. *)
  {IF defined(codesys)}
  VAR M : BOOL := TRUE; END_VAR
  {ELSE}
  VAR M : BOOL; END_VAR
  {END_IF}
  Q := NOT (M OR CLK);
  M := NOT CLK;
END_FUNCTION_BLOCK

FUNCTION_BLOCK SR
  VAR_INPUT
    {attribute 'alias' := 'SET1'} S1 : BOOL;
    {attribute 'alias' := 'RESET'} R : BOOL;
  END_VAR
  VAR_OUTPUT Q1 : BOOL; END_VAR
  Q1 := (Q1 AND NOT R) OR S1;
END_FUNCTION_BLOCK

FUNCTION_BLOCK RS
  VAR_INPUT
    {attribute 'alias' := 'SET'} S : BOOL;
    {attribute 'alias' := 'RESET1'} R1 : BOOL;
  END_VAR
  VAR_OUTPUT Q1 : BOOL; END_VAR
  Q1 := (Q1 OR S) AND NOT R1;
END_FUNCTION_BLOCK

FUNCTION_BLOCK SEMA
  VAR_INPUT CLAIM, RELEASE : BOOL; END_VAR
  VAR_OUTPUT BUSY : BOOL; END_VAR
  VAR Q_INTERNAL : BOOL; END_VAR
  {IF defined(codesys)}
  (* BUSY tells a claimant that someone else came first. *)
  BUSY := Q_INTERNAL AND (CLAIM OR NOT RELEASE);
  Q_INTERNAL := BUSY OR CLAIM;
  {ELSE}
  BUSY := (Q_INTERNAL AND NOT RELEASE) OR CLAIM;
  Q_INTERNAL := BUSY;
  {END_IF}
END_FUNCTION_BLOCK
