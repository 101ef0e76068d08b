(* expect: scans=2; areas=29; described=160; square.side=4; side=4; is_shape=TRUE; is_named=FALSE; square.runs=22; square.made=12; calls=2; empty=TRUE *)
INTERFACE Thing EXTENDS __SYSTEM.IQueryInterface END_INTERFACE
INTERFACE Shape EXTENDS Thing
  METHOD Area : INT END_METHOD
END_INTERFACE
INTERFACE Named EXTENDS Thing END_INTERFACE

FUNCTION_BLOCK Line IMPLEMENTS Shape
  VAR side, runs, made : INT; END_VAR
  METHOD FB_init : BOOL
    VAR_INPUT bInitRetains, bInCopyCode : BOOL; size : INT; END_VAR
    side := size;
    made := made * 10 + 1;
  END_METHOD
  METHOD Area : INT
    Area := side;
  END_METHOD
  METHOD Describe : INT
    Describe := 10 * THIS^.Area();
  END_METHOD
  METHOD Count : INT
    VAR_INST n : INT; END_VAR
    n := n + 1;
    Count := n;
  END_METHOD
  PROPERTY Length : INT
    GET Length := side; END_GET
    SET side := Length; END_SET
  END_PROPERTY
  runs := runs + 1;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Square EXTENDS Line
  METHOD FB_init : BOOL
    VAR_INPUT bInitRetains, bInCopyCode : BOOL; size : INT; END_VAR
    made := made * 10 + 2;
  END_METHOD
  METHOD Area : INT
    Area := SUPER^.Area() * side;
  END_METHOD
  SUPER^();
  runs := runs + 10;
END_FUNCTION_BLOCK

PROGRAM Main
  VAR
    line : Line(size := 13); square : Square(size := 2); shapes : ARRAY[1..2] OF Shape := [line, square];
    thing : Thing; shape : Shape; named : Named; areas, described, side, calls, i : INT; is_shape, is_named, empty : BOOL;
  END_VAR
  square.Length := square.Length + 1;
  side := square.Length;
  areas := 0;
  FOR i := 1 TO 2 DO areas := areas + shapes[i].Area(); END_FOR;
  described := square.Describe();
  thing := square;
  is_shape := __QUERYINTERFACE(thing, shape);
  is_named := __QUERYINTERFACE(thing, named);
  empty := named = 0;
  square();
  calls := line.Count();
END_PROGRAM
