//! The simulator: compact code over a flat array of slots.

mod record;

pub use record::*;
