(* expect: flags=32777; third=TRUE; sign=-32768; set=TRUE; reset=FALSE; held=TRUE; overlay.bytes[1]=18; packed=5; padded=8; code=6;
   spelt='Late' *)
TYPE
  Overlay : UNION whole : WORD; bytes : ARRAY[0..1] OF BYTE; END_UNION;
  Loose : STRUCT a : BYTE; b : DWORD; END_STRUCT;
END_TYPE
{attribute 'to_string'}
TYPE Code : (Ok := 0, Late := 5, Lost) BYTE := Lost; END_TYPE
{attribute 'pack_mode' := '1'}
TYPE Tight : STRUCT a : BYTE; b : DWORD; END_STRUCT END_TYPE

PROGRAM Main
  VAR CONSTANT top : INT := 15; END_VAR
  VAR flags : WORD := 3; third, set : BOOL; reset, held : BOOL := TRUE; sign, packed, padded, code : INT; overlay : Overlay; state : Code; spelt : STRING; END_VAR
  flags.3 := TRUE;
  flags.1 := FALSE;
  flags.top := flags.0;
  third := flags.3;
  sign.15 := TRUE;
  set S= reset R= third;
  held R= NOT third;
  overlay.whole := 16#1234;
  packed := SIZEOF(Tight);
  padded := SIZEOF(Loose);
  code := state;
  spelt := TO_STRING(Late);
END_PROGRAM
