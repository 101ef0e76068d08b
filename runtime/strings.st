(* String functions, for STRING and, where <W> is W, for WSTRING. A string holds <CAPACITY> characters.
   s[i] counts from 0, and the position P from 1. A negative length or position gives an empty string
   and clears ENO.

   No computed index is out of range. Each is tested all the same, so that a proof needs only its range. *)

FUNCTION <W>LEN : INT
  VAR_INPUT {attribute 'alias' := 'STR'} IN : <W>STRING<SIZE>; END_VAR
  {IF defined(codesys)}
  VAR i : INT; END_VAR
  FOR i := 0 TO <CAPACITY> - 1 DO
    IF IN[i] = 0 THEN EXIT; END_IF;
  END_FOR;
  <W>LEN := i;
  {ELSE}
  <W>LEN := TO_INT(MIN(IN.__LEN, <CAPACITY>));
  {END_IF}
END_FUNCTION

(* The first KEEP characters of OUTER, all of INNER, and then OUTER without its first SKIP characters.
   In translated C, runtime/support/splice.h stands for the loop. *)
FUNCTION __<W>SPLICE : <W>STRING<SIZE>
  VAR_INPUT OUTER : <W>STRING<SIZE>; KEEP : LINT; INNER : <W>STRING<SIZE>; SKIP : LINT; END_VAR
  VAR i, source, length, head, middle, tail, total : DINT; END_VAR
  length := <W>LEN(OUTER);
  head := TO_DINT(LIMIT(0, KEEP, TO_LINT(length)));
  tail := TO_DINT(LIMIT(0, SKIP, TO_LINT(length)));
  middle := head + <W>LEN(INNER);
  total := MIN(middle + length - tail, <CAPACITY>);
  FOR i := 0 TO <CAPACITY> - 1 DO
    IF i >= total THEN EXIT; END_IF;
    IF i < head THEN
      source := i;
    ELSIF i < middle THEN
      source := i - head;
    ELSE
      source := i - middle + tail;
    END_IF;
    IF source < 0 OR source >= <CAPACITY> THEN
      EXIT;
    ELSIF i >= head AND i < middle THEN
      __<W>SPLICE[i] := INNER[source];
    ELSE
      __<W>SPLICE[i] := OUTER[source];
    END_IF;
  END_FOR;
  {IF defined(matiec)} __<W>SPLICE.__LEN := TO_<CHARACTER>(total); {END_IF}
END_FUNCTION

FUNCTION <W>LEFT : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR'} IN : <W>STRING<SIZE>;
    {attribute 'alias' := 'SIZE'} L : LINT;
  END_VAR
  IF L >= 0 THEN
    <W>LEFT := __<W>SPLICE(IN, L, <EMPTY>, <CAPACITY>);
  {IF defined(eneno)} ELSE ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>RIGHT : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR'} IN : <W>STRING<SIZE>;
    {attribute 'alias' := 'SIZE'} L : LINT;
  END_VAR
  IF L >= 0 THEN
    <W>RIGHT := __<W>SPLICE(IN, 0, <EMPTY>, <W>LEN(IN) - L);
  {IF defined(eneno)} ELSE ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>MID : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR'} IN : <W>STRING<SIZE>;
    {attribute 'alias' := 'LEN'} L : LINT;
    {attribute 'alias' := 'POS'} P : LINT;
  END_VAR
  IF L >= 0 AND P > 0 THEN
    <W>MID := <W>LEFT(__<W>SPLICE(IN, 0, <EMPTY>, P - 1), L);
  {IF defined(eneno)} ELSIF L < 0 OR P < 0 THEN ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>CONCAT : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR1'} IN1 : <W>STRING<SIZE>;
    {attribute 'alias' := 'STR2'} IN2 : <W>STRING<SIZE>;
  END_VAR
  <W>CONCAT := __<W>SPLICE(IN1, <CAPACITY>, IN2, <CAPACITY>);
END_FUNCTION

FUNCTION <W>INSERT : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR1'} IN1 : <W>STRING<SIZE>;
    {attribute 'alias' := 'STR2'} IN2 : <W>STRING<SIZE>;
    {attribute 'alias' := 'POS'} P : LINT;
  END_VAR
  IF P >= 0 THEN
    <W>INSERT := __<W>SPLICE(IN1, P, IN2, P);
  {IF defined(eneno)} ELSE ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>DELETE : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR'} IN : <W>STRING<SIZE>;
    {attribute 'alias' := 'LEN'} L : LINT;
    {attribute 'alias' := 'POS'} P : LINT;
  END_VAR
  IF L >= 0 AND P >= 0 THEN
    <W>DELETE := <W>REPLACE(IN, <EMPTY>, L, P);
  {IF defined(eneno)} ELSE ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>REPLACE : <W>STRING<SIZE>
  VAR_INPUT
    {attribute 'alias' := 'STR1'} IN1 : <W>STRING<SIZE>;
    {attribute 'alias' := 'STR2'} IN2 : <W>STRING<SIZE>;
    L, P : LINT;
  END_VAR
  IF L >= 0 AND P >= 0 THEN
    <W>REPLACE := __<W>SPLICE(IN1, P - 1, IN2, MIN(P - 1, <CAPACITY>) + MIN(L, <CAPACITY> + 1));
  {IF defined(eneno)} ELSE ENO := FALSE; {END_IF}
  END_IF;
END_FUNCTION

FUNCTION <W>FIND : INT
  VAR_INPUT
    {attribute 'alias' := 'STR1'} IN1 : <W>STRING<SIZE>;
    {attribute 'alias' := 'STR2'} IN2 : <W>STRING<SIZE>;
  END_VAR
  VAR start, last, i, here, wanted : INT; END_VAR
  wanted := <W>LEN(IN2);
  last := <W>LEN(IN1) - wanted;
  FOR start := 0 TO <CAPACITY> - 1 DO
    IF start > last THEN RETURN; END_IF;
    here := start;
    FOR i := 0 TO <CAPACITY> - 1 DO
      IF i >= wanted OR here >= <CAPACITY> THEN EXIT; END_IF;
      IF IN1[here] <> IN2[i] THEN EXIT; END_IF;
      here := here + 1;
    END_FOR;
    IF i = wanted AND wanted > 0 THEN
      <W>FIND := start + 1;
      RETURN;
    END_IF;
  END_FOR;
END_FUNCTION

(* -1, 0 or 1 as IN1 sorts before IN2, equals it or sorts after it. *)
FUNCTION __<W>STRCMP : INT
  VAR_INPUT IN1, IN2 : <W>STRING<SIZE>; END_VAR
  VAR i, length1, length2 : INT; END_VAR
  length1 := <W>LEN(IN1);
  length2 := <W>LEN(IN2);
  FOR i := 0 TO <CAPACITY> - 1 DO
    IF i >= length1 OR i >= length2 THEN
      EXIT;
    ELSIF IN1[i] <> IN2[i] THEN
      __<W>STRCMP := SEL(IN1[i] > IN2[i], INT#-1, INT#1);
      RETURN;
    END_IF;
  END_FOR;
  __<W>STRCMP := LIMIT(INT#-1, length1 - length2, INT#1);
END_FUNCTION

(* A character that the result cannot hold becomes a question mark. *)
FUNCTION __<OTHER>STRING_TO_<W>STRING : <W>STRING<SIZE>
  VAR_INPUT IN : <OTHER>STRING<SIZE>; END_VAR
  VAR i, length : INT; END_VAR
  length := <OTHER>LEN(IN);
  FOR i := 0 TO <CAPACITY> - 1 DO
    IF i >= length THEN EXIT; END_IF;
    __<OTHER>STRING_TO_<W>STRING[i] := TO_<CHARACTER>(SEL(TO_DINT(IN[i]) > 255, TO_DINT(IN[i]), 63));
  END_FOR;
  {IF defined(matiec)} __<OTHER>STRING_TO_<W>STRING.__LEN := TO_<CHARACTER>(length); {END_IF}
END_FUNCTION
