{disable code generation}
TYPE
  Colour : (Red, Green, Blue) := Green;
  Level : USINT (Low := 1, High := 16#F0);
  Percent : INT (0..100) := 50;
  Grid : ARRAY[1..2, -1..1] OF Percent := [1, 2(3), 3()];
  Point : STRUCT x, y : REAL := 0.5; tag : STRING[8] := 'it$'s $$5$N'; END_STRUCT;
  Origin : Point := (x := 0.0, y := -1.0E-3);
  Route : ARRAY[0..N - 1] OF Point := [2((x := 1.0)), N((y := 2.0))];
  Link : REF_TO Point;
END_TYPE
{enable code generation}

FUNCTION Scale : LREAL
  VAR_INPUT raw : DINT; END_VAR
  VAR_IN_OUT p : Point; END_VAR
  VAR CONSTANT gain : LREAL := LREAL#-1_000.25; END_VAR
  Scale := -gain ** 2 * (raw + 1) MOD 3 / MOD(raw, 2); // to the end of the line
  /* a comment of the third edition */
END_FUNCTION

function_block Pump
  var_input start : BOOL R_EDGE; stop : BOOL F_EDGE; end_var
  VAR_OUTPUT RETAIN hours : TIME := T#1d2h3m4.5s; END_VAR
  VAR_EXTERNAL limit : INT; END_VAR
  VAR_TEMP i : INT; name : WSTRING := "Grüße $20AC"; END_VAR
  VAR NON_RETAIN delay : TON := (PT := t#-5ms); due : DT := DT#2024-02-29-23:59:59.5; END_VAR
  delay(IN := start & NOT stop, PT := TIME#1.5s, NOT Q => idle, ENO => ok);
  IF a < b OR c >= d XOR e <> f THEN RETURN; ELSIF AND(a, b) THEN ; ELSE link^.x := +1; END_IF;
  CASE colour OF
    Colour#Red, Green: i := 2#1010;
    -1..8#17, 20: (* (* nested *) *)
  ELSE
    grid[1, i + 1] := NOT(IN := %MW4.2);
  END_CASE
  FOR i := 9 TO 0 BY -1 DO IF flags.%X3 THEN CONTINUE; END_IF END_FOR;
  WHILE now < TOD#06:30:00 DO EXIT; END_WHILE;
  REPEAT day := D#1999-12-31; UNTIL LTIME#1ns > LT#0s END_REPEAT;
  {{ if (x) { y = 1; } }}
end_function_block

PROGRAM Main
  VAR AT %IX0.0 : BOOL; lamp AT %Q* : BOOL := TRUE; pump : Pump; END_VAR
  pump();
END_PROGRAM

CONFIGURATION Plant
  VAR_GLOBAL CONSTANT limit : INT := 3; END_VAR
  RESOURCE Cpu ON PLC
    VAR_GLOBAL alarm AT %QX1.0 : BOOL; END_VAR
    TASK fast(INTERVAL := T#10ms, PRIORITY := 1);
    TASK event(SINGLE := alarm, PRIORITY := 0);
    PROGRAM RETAIN one WITH fast : Main(level := %IW2, lamp => alarm, pump WITH event);
  END_RESOURCE
  VAR_CONFIG Cpu.one.lamp AT %QX0.1 : BOOL; Cpu.one.pump.hours : TIME := T#1h; END_VAR
END_CONFIGURATION

CONFIGURATION Single
  TASK slow(PRIORITY := 2);
  PROGRAM two : Main;
END_CONFIGURATION
