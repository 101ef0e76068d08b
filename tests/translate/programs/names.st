TYPE
  FILE : STRUCT EOF : BOOL; errno : INT; BUFSIZ : INT := 4; END_STRUCT;
  Node : STRUCT Node : INT; END_STRUCT;
  Link : STRUCT Node : Node; END_STRUCT;
END_TYPE

FUNCTION MAX_TIME : INT
  VAR_INPUT static, NAN, Node : INT; END_VAR
  VAR_OUTPUT DEBUG : INT; END_VAR
  VAR other : Link; END_VAR
  other.Node.Node := Node;
  DEBUG := static;
  MAX_TIME := NAN + other.Node.Node;
END_FUNCTION

FUNCTION_BLOCK Cpu
  VAR_INPUT register : INT; END_VAR
  VAR_OUTPUT INT_MAX : INT; END_VAR
  INT_MAX := register;
END_FUNCTION_BLOCK

PROGRAM main
  VAR_INPUT class : INT; END_VAR
  VAR
    TON : TON;
    stdin : FILE;
    unit : Cpu;
    INFINITY, M_PI, _IOFBF, data__, retain_, stc_fault, template : INT;
    text : STRING := 'a"b\c??/*/$0A$'%d';
  END_VAR
  VAR_EXTERNAL RAND_MAX : INT; END_VAR
  TON(IN := class > 0, PT := T#20ms);
  unit(register := class, INT_MAX => INFINITY);
  M_PI := MAX_TIME(static := class, NAN := 1, Node := stdin.BUFSIZ, DEBUG => _IOFBF);
  stdin.EOF := TON.Q;
  RAND_MAX := RAND_MAX + 1;
  template := template;
  stc_fault := BOOL_TO_INT(class = class);
END_PROGRAM

CONFIGURATION POUS
  VAR_GLOBAL RAND_MAX : INT; END_VAR
  RESOURCE Cpu ON PLC
    TASK tick(INTERVAL := T#10ms, PRIORITY := 0);
    PROGRAM EXIT_SUCCESS WITH tick : main;
  END_RESOURCE
END_CONFIGURATION
