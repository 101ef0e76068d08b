//! Hard input: mutated, oversized, or saved in an odd way.

#[path = "../support/mod.rs"]
mod support;

mod fuzz;
