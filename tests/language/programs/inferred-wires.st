(* expect: scans=3; narrow=FALSE; total=80000 *)
PROGRAM Main
  VAR __sum : __AUTO; __ok : __AUTO; stride : DINT := 40000; total : DINT; small : INT; narrow : BOOL; END_VAR
  narrow := small > __sum;
  total := __sum;
  __sum := ADD(IN1 := __sum, IN2 := stride, ENO => __ok);
END_PROGRAM
