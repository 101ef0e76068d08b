//! What C of MatIEC's shape cannot express.

stc_grammar::codes! {
    LOCATED_FIELD = "E1001", "an address for a field or an instance",
        "The generated C reaches a located variable through a pointer, which a field of a structure, an \
         element of an array and an instance of a block do not have.\n\n\
         Give the address to a whole variable of a data type.";
    NAMESAKES = "E1002", "globals of one name differ",
        "A VAR_EXTERNAL stands for the global of its name in whichever resource is running. The generated C \
         needs all of them to have one type, and all or none of them to be located.\n\n\
         Rename one of the globals.";
    STANDARD_BASE = "E1003", "a dynamic call on a block that extends one of MatIEC's",
        "A call through an interface or a pointer needs each instance to record its POU. The standard \
         blocks of MatIEC's headers have no room for that.\n\n\
         Hold an instance of the standard block instead of extending it, or use `--target codesys`.";
}
