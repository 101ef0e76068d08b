(* Numbers as text, in each target's format. *)

(* IN in a base of up to 16, with leading zeros up to WIDTH digits. *)
FUNCTION __DIGITS : STRING
  VAR_INPUT IN, BASE : ULINT; WIDTH : DINT; END_VAR
  VAR reversed : ARRAY[1..20] OF BYTE; rest : ULINT; digit, count, i, place : DINT; END_VAR
  rest := IN;
  FOR i := 1 TO 20 DO
    digit := TO_DINT(rest MOD BASE);
    reversed[i] := TO_BYTE(digit + SEL(digit > 9, DINT#48, DINT#87));
    rest := rest / MAX(BASE, 2);
    count := i;
    IF rest = 0 AND i >= WIDTH THEN EXIT; END_IF;
  END_FOR;
  FOR i := 1 TO 20 DO
    place := count - i;
    IF place < 0 THEN EXIT; END_IF;
    __DIGITS[place] := reversed[i];
  END_FOR;
  {IF defined(matiec)} __DIGITS.__LEN := TO_BYTE(count); {END_IF}
END_FUNCTION

(* BEFORE, and then IN in decimal with at least WIDTH digits. *)
FUNCTION __WITH_NUMBER : STRING
  VAR_INPUT BEFORE : STRING; IN : LINT; WIDTH : DINT; END_VAR
  IF IN < 0 THEN
    __WITH_NUMBER := CONCAT(CONCAT(BEFORE, '-'), __DIGITS(TO_ULINT(-(IN + 1)) + 1, 10, WIDTH));
  ELSE
    __WITH_NUMBER := CONCAT(BEFORE, __DIGITS(TO_ULINT(IN), 10, WIDTH));
  END_IF;
END_FUNCTION

FUNCTION __BOOL_TO_STRING : STRING
  VAR_INPUT IN : BOOL; END_VAR
  IF IN THEN __BOOL_TO_STRING := 'TRUE'; ELSE __BOOL_TO_STRING := 'FALSE'; END_IF;
END_FUNCTION

FUNCTION __LINT_TO_STRING : STRING
  VAR_INPUT IN : LINT; END_VAR
  __LINT_TO_STRING := __WITH_NUMBER('', IN, 1);
END_FUNCTION

FUNCTION __ULINT_TO_STRING : STRING
  VAR_INPUT IN : ULINT; END_VAR
  __ULINT_TO_STRING := __DIGITS(IN, 10, 1);
END_FUNCTION

FUNCTION __LWORD_TO_STRING : STRING
  VAR_INPUT IN : LWORD; END_VAR
  {IF defined(codesys)}
  __LWORD_TO_STRING := __DIGITS(TO_ULINT(IN), 10, 1);
  {ELSE}
  __LWORD_TO_STRING := CONCAT('16#', __DIGITS(TO_ULINT(IN), 16, 1));
  {END_IF}
END_FUNCTION

(* IN times ten to the POWER. It rounds only once up to a POWER of 22, whose power of ten is exact. *)
FUNCTION __SCALE : LREAL
  VAR_INPUT IN : LREAL; POWER : DINT; END_VAR
  VAR i, steps : DINT; factor : LREAL := 1.0; END_VAR
  __SCALE := IN;
  steps := MIN(ABS(POWER), 700);
  FOR i := 1 TO 700 DO
    IF i > steps THEN EXIT; END_IF;
    factor := factor * 10.0;
    IF i = steps OR i MOD 22 = 0 THEN
      IF POWER > 0 THEN __SCALE := __SCALE * factor; ELSE __SCALE := __SCALE / factor; END_IF;
      factor := 1.0;
    END_IF;
  END_FOR;
END_FUNCTION

(* IN to PRECISION significant digits without trailing zeros, as by C's %g. CODESYS keeps one decimal. *)
FUNCTION __SIGNIFICANT : STRING
  VAR_INPUT IN : LREAL; PRECISION : DINT; END_VAR
  VAR
    size, rest : LREAL;
    i, power, count, whole : DINT;
    mantissa : ULINT;
    scientific : BOOL;
    text : STRING;
  END_VAR
  size := ABS(IN);
  IF IN <> IN THEN
    __SIGNIFICANT := {IF defined(codesys)} '#NaN' {ELSE} 'nan' {END_IF};
    RETURN;
  ELSIF size > LREAL#1.7976931348623157E308 THEN
    text := {IF defined(codesys)} '#Inf' {ELSE} 'inf' {END_IF};
  ELSE
    rest := size;
    FOR i := 1 TO 330 DO
      IF rest >= 10.0 THEN
        rest := rest / 10.0;
        power := power + 1;
      ELSIF rest < 1.0 AND rest > 0.0 THEN
        rest := rest * 10.0;
        power := power - 1;
      ELSE
        EXIT;
      END_IF;
    END_FOR;
    (* The estimate can be one out, and rounding can carry into one more digit. *)
    IF size > 0.0 AND __SCALE(size, -power) < 1.0 THEN power := power - 1; END_IF;
    mantissa := TO_ULINT(__SCALE(size, PRECISION - 1 - power));
    IF TO_LREAL(mantissa) >= __SCALE(1.0, PRECISION) THEN
      power := power + 1;
      mantissa := TO_ULINT(__SCALE(size, PRECISION - 1 - power));
    END_IF;
    scientific := power < -4 OR power >= PRECISION;
    whole := SEL(scientific, MAX(power, 0) + 1, 1);
    count := PRECISION + SEL(scientific, MAX(-power, 0), 0);
    FOR i := 1 TO 20 DO
      IF count <= whole OR mantissa MOD 10 <> 0 THEN EXIT; END_IF;
      mantissa := mantissa / 10;
      count := count - 1;
    END_FOR;
    text := __DIGITS(mantissa, 10, count);
    IF count > whole THEN
      text := INSERT(text, '.', whole);
    {IF defined(codesys)} ELSE text := CONCAT(text, '.0'); {END_IF}
    END_IF;
    IF scientific THEN
      {IF defined(codesys)}
      text := __WITH_NUMBER(CONCAT(text, 'e'), power, 1);
      {ELSE}
      IF power > 0 THEN text := CONCAT(text, 'e+'); ELSE text := CONCAT(text, 'e'); END_IF;
      text := __WITH_NUMBER(text, power, 2);
      {END_IF}
    END_IF;
  END_IF;
  IF IN < 0.0 {IF defined(matiec)} OR 1.0 / IN < 0.0 {END_IF} THEN text := CONCAT('-', text); END_IF;
  __SIGNIFICANT := text;
END_FUNCTION

FUNCTION __REAL_TO_STRING : STRING
  VAR_INPUT IN : REAL; END_VAR
  __REAL_TO_STRING := __SIGNIFICANT(TO_LREAL(IN), {IF defined(codesys)} 7 {ELSE} 10 {END_IF});
END_FUNCTION

FUNCTION __LREAL_TO_STRING : STRING
  VAR_INPUT IN : LREAL; END_VAR
  __LREAL_TO_STRING := __SIGNIFICANT(IN, {IF defined(codesys)} 15 {ELSE} 10 {END_IF});
END_FUNCTION
