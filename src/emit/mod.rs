//! From the IR to C.

pub mod c;
