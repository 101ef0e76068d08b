//! The standard library, Instruction List, charts and file formats, each run in the simulator.

mod bench;
mod blocks;
mod charts;
mod conversions;
mod files;
mod instructions;
mod memory;
mod oscat;
mod rungs;
mod strings;
#[path = "../support/mod.rs"]
mod support;
mod vendors;
