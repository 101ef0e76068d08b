{attribute 'call_after_global_init_slot' := '50000'}
FUNCTION Early : INT // E0705
END_FUNCTION

FUNCTION_BLOCK Handle
  VAR {attribute 'instance-path'} path : STRING; END_VAR // W0707
  METHOD FB_exit : BOOL
    VAR_INPUT bInCopyCode : BOOL; END_VAR
  END_METHOD
END_FUNCTION_BLOCK

FUNCTION Brief : INT
  VAR handles : ARRAY[1..2] OF Handle; END_VAR // E0705
END_FUNCTION
