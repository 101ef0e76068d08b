(* expect: VIOLATION hard *)
(* property: {kind: absence, subtype: div_zero} *)
(* flags: --target twincat *)
(* why: a C++ module calls the method through the block's interface, although the program never does *)
{attribute 'c++_compatible'}
INTERFACE IPanel
  {attribute 'c++_compatible'} METHOD Ratio : INT END_METHOD
END_INTERFACE
{attribute 'c++_compatible'}
FUNCTION_BLOCK Panel IMPLEMENTS IPanel
  VAR knob AT %I* : INT; END_VAR
  {attribute 'c++_compatible'} METHOD Ratio : INT Ratio := 16 / knob; END_METHOD
END_FUNCTION_BLOCK
PROGRAM Main VAR panel : Panel; END_VAR panel(); END_PROGRAM
