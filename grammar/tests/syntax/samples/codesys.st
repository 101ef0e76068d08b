{attribute 'qualified_only'}
TYPE Mode : (Off, On := 5) DWORD := On END_TYPE
TYPE Raw : UNION all : WORD; bytes : ARRAY[0..1] OF BYTE; END_UNION END_TYPE
TYPE Wide EXTENDS Base : STRUCT
  {attribute 'pytmc' := 'pv: {{prefix}}'}
  text : STRING(20);
END_STRUCT END_TYPE

{attribute 'list' := 'GVL'}
VAR_GLOBAL PERSISTENT table : ARRAY[0..3] OF INT := 1, 2, 2(0); END_VAR
VAR_GLOBAL CONSTANT w : Wide := STRUCT({flag} a := 1, 2, text := ''); END_VAR
{attribute 'list' := ''}
VAR_GLOBAL plain : LTIME := LTIME#213503D23H34M33S709MS551US615NS; END_VAR

NAMESPACE Lib.Drives
  USING Lib.Core;
  INTERFACE Drive EXTENDS __SYSTEM.IQueryInterface, Part
    METHOD Start : BOOL VAR_INPUT speed : INT; END_VAR END_METHOD
    PROPERTY Speed : INT GET END_GET END_PROPERTY
  END_INTERFACE
END_NAMESPACE

FUNCTION Outside : POINTER TO BYTE {external} END_FUNCTION

FUNCTION_BLOCK PUBLIC ABSTRACT Motor EXTENDS Device IMPLEMENTS Lib.Drives.Drive, Part
  VAR_IN_OUT data : ARRAY[*, *] OF INT; END_VAR
  VAR_STAT count : DINT; END_VAR
  VAR r : REFERENCE TO INT REF= count; log : Logger(size := 4); __wire : __AUTO; END_VAR
  {region 'main'}
  SUPER^();
  a S= b R= c;
  r REF= .count;
  x := y := p^[1].3.%X0;
  IF (n := n + 1) > 2 AND_THEN ok OR_ELSE __UNWIRED() THEN JMP out; END_IF
  timer(IN := , Q => , );
  __TRY
    THIS^.Start(Lib.Drives.Gear#Low);
  __CATCH(codes[0])
    .failed := TRUE;
  __FINALLY
    x;
  __ENDTRY
  __TRY __CATCH __ENDTRY
out:
  {endregion}

  METHOD PROTECTED ABSTRACT Stop END_METHOD
  METHOD FINAL Start : BOOL
    VAR_INST calls : INT; END_VAR
    JMP (calls > 3) skip;
    skip:
  END_METHOD
  PROPERTY Speed : INT
    GET Speed := count; END_GET
    SET VAR old : INT; END_VAR count := Speed; END_SET
  END_PROPERTY
  ACTION Reset: count := 0; END_ACTION
END_FUNCTION_BLOCK
ACTION Later:
  count := 1;
END_ACTION
