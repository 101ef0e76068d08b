//! Playing a stimulus to a machine, tick by tick.

use super::{Code, Halt, Machine, Stimulus};
use crate::model::Model;
use indexmap::IndexMap;
use rustc_hash::FxHashMap;

/// How often a long run asks whether to stop, in scans and passes through loops.
const POLL_EVERY: u64 = 4096;

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ending {
    Completed,
    /// The scan, from one, and why it did not complete.
    Halted(u64, Halt),
    /// It was told to stop after this many scans.
    Interrupted(u64),
}

/// The slot of each input that a model has.
pub struct Wiring(FxHashMap<usize, usize>);

impl Wiring {
    pub fn new(model: &Model, code: &Code) -> Self {
        Self(model.ports.iter().map(|port| (port.input, code.slot(port.var, port.element))).collect())
    }
}

impl Machine<'_> {
    /// Runs from a cold start. `after_scan` sees every scan, the one that halts included.
    pub fn play(
        &mut self,
        wiring: &Wiring,
        stimulus: &Stimulus,
        scans: u64,
        stop: &dyn Fn() -> bool,
        mut after_scan: impl FnMut(u64, &Self),
    ) -> Ending {
        self.reset();
        self.unspecified = None;
        let mut changes = stimulus.iter().peekable();
        let mut held = IndexMap::<usize, u64, rustc_hash::FxBuildHasher>::default();
        let mut next_poll = self.passes + POLL_EVERY;
        for scan in 1..=scans {
            while let Some(change) = changes.next_if(|change| change.scan <= scan) {
                match (wiring.0.get(&change.input), change.value) {
                    (Some(&slot), Some(value)) => drop(held.insert(slot, value)),
                    (Some(slot), None) => drop(held.swap_remove(slot)),
                    (None, _) => {}
                }
            }
            held.iter().for_each(|(&slot, &value)| self.slots[slot] = value);
            let result = self.scan();
            after_scan(scan, self);
            if let Err(halt) = result {
                return Ending::Halted(scan, halt);
            }
            if scan + self.passes >= next_poll {
                if stop() {
                    return Ending::Interrupted(scan);
                }
                next_poll = scan + self.passes + POLL_EVERY;
            }
        }
        Ending::Completed
    }
}
