//! What C of MatIEC's shape cannot express.

stc_grammar::codes! {
    OVERLAP = "E1001", "addresses overlap",
        "On CODESYS, %IX0.0 is a bit of %IB0. The generated C gives each address a variable of its own, as \
         MatIEC's runtimes expect, so the two would not share their value.\n\n\
         Declare the wider address alone, and reach its bits as `name.0`.";
    LOCATED_FIELD = "E1002", "an address for a field or an instance",
        "The generated C reaches a located variable through a pointer, which a field of a structure, an \
         element of an array and an instance of a block do not have.\n\n\
         Give the address to a whole variable of a data type.";
    NAMESAKES = "E1003", "globals of one name differ",
        "A VAR_EXTERNAL stands for the global of its name in whichever resource is running. The generated C \
         needs all of them to have one type, and all or none of them to be located.\n\n\
         Rename one of the globals.";
    STANDARD_BASE = "E1004", "a dynamic call on a block that extends one of MatIEC's",
        "A call through an interface or a pointer needs each instance to record its POU. The standard \
         blocks of MatIEC's headers have no room for that.\n\n\
         Hold an instance of the standard block instead of extending it, or use `--target codesys`.";
}
