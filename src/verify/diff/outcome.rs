//! What a comparison found, as data for the reports.

use crate::controller::Controller;
use crate::simulate::Stimulus;
use crate::value::Value;
use crate::verify::{Condition, Method, Triggers, Witness};
use rustc_hash::FxHashSet;

/// The indices of the two versions, wherever there is a pair.
pub const OLD: usize = 0;
pub const NEW: usize = 1;
pub const SIDES: [&str; 2] = ["old", "new"];

/// The name under which hangs and faults are compared.
pub const TERMINATION: &str = "<termination>";
/// The name under which it is reported that a vendor's or a missing library may pass other values to the outside.
pub const REQUESTS: &str = "<requests>";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "UPPERCASE")]
pub enum Verdict {
    Equivalent,
    Unknown,
    Different,
}

#[derive(Default)]
pub struct Outcome {
    /// One for each output that both versions have, and last one for [`TERMINATION`].
    pub decisions: Vec<Decision>,
    /// What each version has and the other lacks.
    pub lone_inputs: [Vec<String>; 2],
    pub lone_outputs: [Vec<String>; 2],
    /// What the proofs need of each version, and stc could not prove.
    pub conditions: [Vec<Condition>; 2],
    /// The same, where the property file accepts it.
    pub accepted: [Vec<Condition>; 2],
    pub premises: Premises,
    /// The controllers on which the versions were compared.
    pub controllers: Vec<[Controller; 2]>,
    pub warnings: Vec<String>,
}

/// What the proofs take for granted.
#[derive(Clone, Default, serde::Serialize)]
pub struct Premises {
    /// The variables that are no inputs, and that nothing writes.
    pub constants: Vec<String>,
    /// Both versions call these alike, and are taken to get the same answers.
    pub without_body: Vec<String>,
    /// Both versions use some index or pointer alike, which is not proved to stay in its object.
    pub shared_accesses: bool,
}

impl Outcome {
    pub fn verdict(&self) -> Verdict {
        self.decisions.iter().map(|it| it.verdict).max().unwrap_or(Verdict::Unknown)
    }
}

#[derive(Clone)]
pub struct Decision {
    /// In the old version and in the new one.
    pub names: [String; 2],
    pub verdict: Verdict,
    pub method: Method,
    pub explanation: String,
    /// Its logic is the same in both versions, which holds whether or not a run goes on past a stray access.
    pub is_unchanged: bool,
    pub difference: Option<Box<Difference>>,
}

/// A run on which the versions part. The simulator has replayed it on both.
#[derive(Clone)]
pub struct Difference {
    /// It uses the new names where both versions have an input.
    pub witness: Witness,
    /// The version that the witness's failure lies in: the one that stops, or else the new one.
    pub side: usize,
    /// The output's values in the last scan. `None` for a hang or a fault.
    pub values: Option<[Value; 2]>,
    pub replays: [Replay; 2],
    /// The variables that the differing code reads or writes.
    pub suspects: Vec<String>,
    /// The variables that the output depends on and that have other values in the two versions at some time in this
    /// run. Those nearest to the output come first.
    pub parted: Vec<String>,
    /// For each version, the steps of charts that are never active in this run, by their names alone in lower case.
    pub idle_steps: [FxHashSet<String>; 2],
    pub triggers: Option<Triggers>,
}

/// A witness as `stc run` takes it for one version.
#[derive(Clone)]
pub struct Replay {
    pub controller: Controller,
    pub file_order: bool,
    pub stimulus: Stimulus<String, Value>,
    pub scans: u64,
}
