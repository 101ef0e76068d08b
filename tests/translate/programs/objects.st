INTERFACE Shape
  METHOD Area : DINT VAR_INPUT scale : DINT; END_VAR END_METHOD
END_INTERFACE

INTERFACE Named EXTENDS __SYSTEM.IQueryInterface
  METHOD Title : STRING(12) END_METHOD
END_INTERFACE

FUNCTION_BLOCK Square IMPLEMENTS Shape, Named
  VAR_INPUT side : DINT := 2; END_VAR
  VAR scans, built : DINT; END_VAR
  METHOD FB_init : BOOL
    VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR
    built := side + 40;
  END_METHOD
  METHOD Area : DINT
    VAR_INPUT scale : DINT; END_VAR
    Area := side * THIS^.Height() * scale;
  END_METHOD
  METHOD Height : DINT
    Height := side;
  END_METHOD
  METHOD Title : STRING(12)
    Title := 'square';
  END_METHOD
  scans := scans + 1;
END_FUNCTION_BLOCK

FUNCTION_BLOCK Oblong EXTENDS Square
  VAR tall : DINT := 5; pulse : TP; END_VAR
  METHOD Height : DINT
    Height := SUPER^.Height() + tall;
  END_METHOD
  SUPER^();
  pulse(IN := side > 0, PT := T#30ms);
END_FUNCTION_BLOCK

FUNCTION_BLOCK Wedge IMPLEMENTS Shape
  METHOD Area : DINT
    VAR_INPUT scale : DINT; END_VAR
    Area := 100 / scale;
  END_METHOD
END_FUNCTION_BLOCK

PROGRAM Main
  VAR_INPUT pick : USINT; scale : DINT; END_VAR
  VAR
    squares : ARRAY[0..1] OF Square := [(side := 3), (side := 4)];
    oblong : Oblong := (tall := 6);
    wedge : Wedge;
    shape : Shape;
    named : Named;
    title : STRING;
    area, faults : DINT;
  END_VAR
  squares[pick MOD 2]();
  oblong(side := scale);
  CASE pick MOD 4 OF
    0: shape := squares[1];
    1: shape := oblong;
    2: shape := wedge;
  ELSE shape := 0;
  END_CASE;
  named := oblong;
  title := named.Title();
  __TRY
    area := shape.Area(scale);
  __CATCH
    faults := faults + 1;
  __ENDTRY
END_PROGRAM
