(* expect: scans=2; Plant.speed=6; shadowed=1; outer=6; twice=8; helper=2; ticket=4; acted=2; state=Idle; derived=3 *)
{attribute 'list' := 'Plant'}
VAR_GLOBAL speed : INT; END_VAR
VAR_GLOBAL CONSTANT stride : INT := 3; END_VAR

{attribute 'qualified_only'}
TYPE State : (Idle, Busy); END_TYPE

NAMESPACE Tools.Maths
  FUNCTION Double : INT
    VAR_INPUT n : INT; END_VAR
    Double := 2 * n;
  END_FUNCTION
END_NAMESPACE

FUNCTION Next : INT
  VAR_STAT issued : INT; END_VAR
  issued := issued + 1;
  Next := issued;
END_FUNCTION

PROGRAM Side
  VAR_OUTPUT runs : INT; END_VAR
  runs := runs + 1;
  speed := speed + stride;
END_PROGRAM

PROGRAM Main
  VAR speed, shadowed, outer, twice, helper, ticket, acted : INT; state : State := State.Busy; base : INT := 2; derived : INT := base + 1; END_VAR
  Side();
  helper := Side.runs;
  speed := 1;
  shadowed := speed;
  outer := MIN(.speed, Plant.speed);
  twice := Tools.Maths.Double(4);
  ticket := Next();
  ticket := Next();
  state := State.Idle;
  Act();
END_PROGRAM
ACTION Act
  acted := acted + 1;
END_ACTION
