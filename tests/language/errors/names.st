TYPE Colour : (Red, Green); Light : (Green, Amber); Point : STRUCT x : INT; END_STRUCT; END_TYPE

FUNCTION_BLOCK Vault
  METHOD PRIVATE Open END_METHOD
END_FUNCTION_BLOCK

PROGRAM Main
  VAR
    level : INT; point : Point; vault : Vault;
    LEVEL : INT; // E0504
    timer : TONN; // E0501
  END_VAR
  level := levle + 1; // E0501
  level := levle * 2;
  timer(IN := TRUE);
  IF timer.Q THEN level := timer.ET; END_IF;
  level := point.y; // E0506
  level := TO_INT(Green); // E0505
  level := Point; // E0601
  level := Colour; // E0507
  level(); // E0507
  TON(IN := TRUE); // E0507
  vault.Open(); // E0515
  level := LIMT(0, level, 5); // E0501
END_PROGRAM
