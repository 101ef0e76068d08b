//! The diagnostics of Instruction List and of charts.

stc_grammar::codes! {
    NO_RESULT = "E0401", "there is no current result",
        "An Instruction List operator works on the current result, and on some path to this line nothing \
         has loaded one. Put an `LD` before it.";
    OPERANDS = "E0402", "an instruction has the wrong operands",
        "`NOT` and the `RET` operators take no operand. A jump takes a label, and every other operator one \
         value. Only the arithmetic, logical and comparison operators can open a bracket.";
    JUMP = "E0403", "a jump cannot be followed",
        "A jump needs a label of the same body. Labels, jumps and returns cannot stand inside brackets or \
         in the condition of a transition.";
    UNKNOWN_STEP = "E0410", "a transition names a step that does not exist",
        "Every step after FROM and TO must be declared with STEP or INITIAL_STEP in the same chart.";
    NO_INITIAL_STEP = "E0411", "a chart has no initial step",
        "No step of the chart could ever become active. Declare the first one with INITIAL_STEP.";
    QUALIFIER = "E0412", "an action qualifier is not valid",
        "The qualifiers are N, R, S, P, P0 and P1, and, each with a duration, L, D, SD, DS and SL, as in \
         `fill(L, T#5s);`.";
    STATELESS_CHART = "E0413", "a chart is in a function or method",
        "A chart remembers its active steps between scans, so it needs a PROGRAM or a FUNCTION_BLOCK.";
    INITIAL_PULSE = "W0414", "an action of an initial step does not run at a cold start on matiec",
        "On codesys it does. In MatIEC, an initial step is already active before the first scan. P, P1, SD, DS and SL act \
         when a step is entered, which for an initial step is only when a transition leads back to it. \
         Move the action to a step that follows.";
}
