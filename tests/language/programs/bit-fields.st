(* expect: whole=261; ready=TRUE; fault=FALSE; size=4; preset=TRUE; cleared=FALSE *)
TYPE
  Flags : STRUCT ready, fault, busy : BIT; b3, b4, b5, b6, b7 : BIT; late : BIT := TRUE; count : INT; END_STRUCT;
  Status : UNION flags : Flags; whole : WORD; END_UNION;
END_TYPE

PROGRAM Main
  VAR status : Status; other : Flags := (fault := TRUE, late := FALSE); whole : WORD; ready, fault, preset, cleared : BOOL; size : INT; END_VAR
  status.whole := 16#0101;
  status.flags.busy := TRUE;
  whole := status.whole;
  ready := status.flags.ready;
  fault := status.flags.fault;
  preset := other.fault;
  cleared := other.late;
  size := SIZEOF(Flags);
END_PROGRAM
