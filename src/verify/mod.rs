//! Deciding properties.

mod outcome;

pub use outcome::*;
