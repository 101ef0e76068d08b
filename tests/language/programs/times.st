(* expect: scans=3; sum=T#1s500ms; triple=T#3s; part=T#250ms; scaled=T#1s500ms; gap=T#1d; later=DT#2024-03-01-00:00:30;
   day=D#2024-02-29; clock=TOD#23:59:30; joined=DT#2024-02-29-23:59:30; now=T#20ms; longer=TRUE *)
(* expect matiec: count=1; seconds=1.5; made=T#2s; negative=TRUE *)
(* expect codesys: count=1500; seconds=1500.0; made=T#2ms; negative=FALSE *)
PROGRAM Main
  VAR
    second : TIME := T#1s; sum, triple, part, scaled, gap, made, now : TIME; count : DINT; seconds : REAL;
    moment : DT := DT#2024-02-29-23:59:30; later, joined : DT; day : DATE; clock : TOD; negative, longer : BOOL;
    fine : LTIME := LTIME#1s1ns;
  END_VAR
  sum := second + T#500ms;
  triple := 3 * second;
  part := DIVTIME(second, 4);
  scaled := second * 1.5;
  gap := D#2024-03-01 - D#2024-02-29;
  later := ADD_DT_TIME(moment, T#1m);
  day := DT_TO_DATE(moment);
  clock := DATE_AND_TIME_TO_TIME_OF_DAY(moment);
  joined := CONCAT_DATE_TOD(day, clock);
  count := TIME_TO_DINT(sum);
  seconds := TIME_TO_REAL(sum);
  made := DINT_TO_TIME(2);
  negative := second - sum < T#0s;
  longer := fine > second;
  now := TIME();
END_PROGRAM
