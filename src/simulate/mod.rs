//! The simulator: compact code over a flat array of slots.

mod code;
mod machine;
mod play;
mod record;
mod run;

pub use code::Code;
pub use machine::{Halt, Machine, Probe};
pub use play::{Ending, Wiring};
pub use record::*;
pub use run::{DEFAULT_WATCHDOG, Recorder, Run, RunOptions, Simulator, run};
