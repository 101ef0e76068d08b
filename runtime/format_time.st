(* Durations and dates as text, in each target's format. Each IN counts nanoseconds. *)

(* PREFIX and the parts of a duration. MatIEC writes each from the days to the last that is not zero, with
   a fraction of a millisecond; CODESYS writes those that are not zero. *)
FUNCTION __DURATION : STRING
  VAR_INPUT PREFIX : STRING; IN : LINT; END_VAR
  VAR
    units : ARRAY[1..7] OF ULINT := [86400000000000, 3600000000000, 60000000000, 1000000000, 1000000, 1000, 1];
    names : STRING := 'd h m s msusns';
    rest, part : ULINT;
    i : DINT;
    text : STRING;
  END_VAR
  text := PREFIX;
  rest := TO_ULINT(IN);
  {IF defined(matiec)}
  IF IN < 0 THEN
    text := CONCAT(text, '-');
    rest := TO_ULINT(-(IN + 1)) + 1;
  END_IF;
  {END_IF}
  FOR i := 1 TO 7 DO
    part := rest / MAX(units[i], 1);
    {IF defined(matiec)}
    IF i = 5 THEN
      text := CONCAT(CONCAT(text, __SIGNIFICANT(TO_LREAL(rest) / 1000000.0, 6)), 'ms');
      EXIT;
    END_IF;
    {END_IF}
    IF {IF defined(codesys)} part > 0 OR (IN = 0 AND i = 5) {ELSE} rest > 0 OR i = 1 {END_IF} THEN
      text := CONCAT(CONCAT(text, __DIGITS(part, 10, 1)), MID(names, SEL(i > 4, 1, 2), 2 * i - 1));
    END_IF;
    rest := rest MOD units[i];
    {IF defined(matiec)} IF rest = 0 THEN EXIT; END_IF; {END_IF}
  END_FOR;
  __DURATION := text;
END_FUNCTION

(* The nanoseconds since the last midnight. *)
FUNCTION __SINCE_MIDNIGHT : LINT
  VAR_INPUT IN : LINT; END_VAR
  __SINCE_MIDNIGHT := (IN MOD 86400000000000 + 86400000000000) MOD 86400000000000;
END_FUNCTION

(* PREFIX and the Gregorian date. Years are counted from March, which puts each leap day last. *)
FUNCTION __CALENDAR : STRING
  VAR_INPUT PREFIX : STRING; IN : LINT; END_VAR
  VAR days, centuries, years, months : LINT; text : STRING; END_VAR
  days := IN / 86400000000000 + 719468;
  IF IN MOD 86400000000000 < 0 THEN days := days - 1; END_IF;
  centuries := (4 * days + 3) / 146097;
  days := days - 146097 * centuries / 4;
  years := (4 * days + 3) / 1461;
  days := days - 1461 * years / 4;
  months := (5 * days + 2) / 153;
  days := days - (153 * months + 2) / 5;
  text := __WITH_NUMBER(PREFIX, 100 * centuries + years + months / 10, 1);
  text := __WITH_NUMBER(CONCAT(text, '-'), (months + 2) MOD 12 + 1, 2);
  __CALENDAR := __WITH_NUMBER(CONCAT(text, '-'), days + 1, 2);
END_FUNCTION

(* PREFIX and the time of day, with DECIMALS digits of any fraction of a second. *)
FUNCTION __CLOCK_FACE : STRING
  VAR_INPUT PREFIX : STRING; IN : LINT; DECIMALS : LINT; END_VAR
  VAR seconds, fraction : LINT; text : STRING; END_VAR
  seconds := __SINCE_MIDNIGHT(IN) / 1000000000;
  fraction := __SINCE_MIDNIGHT(IN) MOD 1000000000;
  text := __WITH_NUMBER(PREFIX, seconds / 3600, 2);
  text := __WITH_NUMBER(CONCAT(text, ':'), seconds / 60 MOD 60, 2);
  text := __WITH_NUMBER(CONCAT(text, ':'), seconds MOD 60, 2);
  IF fraction > 0 THEN
    text := CONCAT(text, LEFT(__WITH_NUMBER('.', fraction, 9), DECIMALS + 1));
  END_IF;
  __CLOCK_FACE := text;
END_FUNCTION

FUNCTION __<L>TIME_TO_STRING : STRING
  VAR_INPUT IN : LINT; END_VAR
  __<L>TIME_TO_STRING := __DURATION('<DURATION>#', IN);
END_FUNCTION

FUNCTION __<L>DATE_TO_STRING : STRING
  VAR_INPUT IN : LINT; END_VAR
  __<L>DATE_TO_STRING := __CALENDAR('<L>D#', IN);
END_FUNCTION

FUNCTION __<L>TOD_TO_STRING : STRING
  VAR_INPUT IN : LINT; END_VAR
  __<L>TOD_TO_STRING := __CLOCK_FACE('<L>TOD#', IN, <DECIMALS>);
END_FUNCTION

FUNCTION __<L>DT_TO_STRING : STRING
  VAR_INPUT IN : LINT; END_VAR
  __<L>DT_TO_STRING := __CLOCK_FACE(CONCAT(__CALENDAR('<L>DT#', IN), '-'), IN, <DECIMALS>);
END_FUNCTION
