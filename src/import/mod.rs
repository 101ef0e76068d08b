//! Reads every source format into the syntax tree.

pub mod xml;
