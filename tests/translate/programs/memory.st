TYPE Frame : STRUCT tag : BYTE; count : DINT; flag : BOOL; total : LREAL; END_STRUCT END_TYPE
{attribute 'pack_mode' := '1'}
TYPE Packet : STRUCT tag : BYTE; count : DINT; words : ARRAY[0..1] OF WORD; END_STRUCT END_TYPE
TYPE Overlay : UNION number : DWORD; bytes : ARRAY[0..3] OF BYTE; flag : BOOL; END_UNION END_TYPE
TYPE Mode : (Off := -1, Auto := 300) DINT; END_TYPE

FUNCTION Sum : DINT
  VAR_INPUT start : POINTER TO BYTE; size : DINT; END_VAR
  VAR i : DINT; END_VAR
  FOR i := 0 TO size - 1 DO
    Sum := Sum * 3 + start[i];
  END_FOR;
END_FUNCTION

FUNCTION Swapped : DWORD
  VAR_INPUT value : DWORD; END_VAR
  VAR bytes : POINTER TO ARRAY[0..3] OF BYTE; first : BYTE; END_VAR
  bytes := ADR(value);
  first := bytes^[0];
  bytes^[0] := bytes^[3];
  bytes^[3] := first;
  Swapped := value;
END_FUNCTION

FUNCTION Bump : BOOL
  VAR_IN_OUT count : DINT; END_VAR
  count := count + 1;
END_FUNCTION

FUNCTION Largest : INT
  VAR_IN_OUT values : ARRAY[*] OF INT; END_VAR
  VAR i : DINT; END_VAR
  FOR i := LOWER_BOUND(values, 1) TO UPPER_BOUND(values, 1) DO
    Largest := MAX(Largest, values[i]);
  END_FOR;
END_FUNCTION

FUNCTION_BLOCK Logger
  VAR_IN_OUT line : STRING(20); END_VAR
  VAR_STAT lines : UDINT; END_VAR
  lines := lines + 1;
  line := CONCAT('#', UDINT_TO_STRING(lines));
END_FUNCTION_BLOCK

PROGRAM Main
  VAR_INPUT n : DWORD; k : INT; wait : TIME; END_VAR
  VAR
    frame, twin : Frame;
    packet : Packet := (tag := 1, words := [2, 3]);
    overlay : Overlay;
    state : Mode := Mode.Auto;
    values : ARRAY[-1..2] OF INT;
    grid : ARRAY[1..2, 1..30] OF INT := [40(9), 20(-1)];
    sums : ARRAY[1..3] OF DINT;
    swapped : DWORD;
    largest : INT;
    flag : BOOL;
    logger : Logger;
    line : STRING(20);
    short : STRING(3);
    wide : WSTRING(8) := "wide";
    text : POINTER TO STRING;
    alias : REFERENCE TO INT;
    total : TIME;
    outputs AT %QW0 : WORD := 16#0200;
    high AT %QB1 : BYTE;
    lamp AT %QX1.2 : BOOL := TRUE;
    counter AT %MD0 : DINT;
    odd AT %MX0.0 : BOOL;
  END_VAR
  frame.count := k;
  frame.total := k * 0.25;
  MEMCPY(ADR(twin), ADR(frame), SIZEOF(frame));
  packet.count := k;
  Bump(packet.count);
  sums[1] := Sum(ADR(frame), SIZEOF(frame));
  sums[2] := Sum(ADR(packet), SIZEOF(packet));
  overlay.number := n;
  sums[3] := overlay.bytes[2];
  swapped := Swapped(n);
  alias REF= values[DWORD_TO_INT(n AND 3) - 1];
  alias := k;
  largest := Largest(values);
  logger(line := line);
  text := ADR(line);
  short := text^;
  text^ := 'through';
  wide := WCONCAT(wide, "r");
  flag := n.3;
  state := SEL(flag, Mode.Off, Mode.Auto);
  total := total + wait;
  outputs := outputs + 100;
  lamp := flag;
  Bump(counter);
END_PROGRAM
