//! Bounded model checking in ESBMC, against the abstract clock.
//!
//! A counterexample that does not replay makes the clock, or the test for a hang, more exact.

use super::{Credit, Effort, Finding, Method};
use crate::verify::query::{Bounds, Clock, Hangs, Query, Reply, Start};
use crate::verify::question::Question;

const DEPTHS: [u32; 8] = [3, 8, 24, 80, 300, 1100, 4200, 17_000];

pub(super) struct Bounded {
    level: usize,
    clock: Clock,
    hangs: Hangs,
    /// The last counterexample skipped scans.
    skipped: bool,
    bounds: Option<Bounds>,
}

impl Default for Bounded {
    fn default() -> Self {
        Self { level: 0, clock: Clock::Free, hangs: Hangs::Repeating, skipped: false, bounds: None }
    }
}

impl Method for Bounded {
    fn attempt(&mut self, question: &Question, effort: &Effort) -> Finding {
        let Some(&scans) = DEPTHS.get(self.level) else { return Finding::Retired };
        let bounds = self.bounds.get_or_insert_with(|| Bounds::of(question, effort.stop));
        let unwind = 4 << self.level.min(6);
        // A loop whose state takes long to repeat shows only as one that runs on, which the replay then judges.
        let hangs =
            if self.level > 0 && self.hangs == Hangs::Repeating { Hangs::RunningOn } else { self.hangs };
        let query = Query { question, bounds, start: Start::Cold, scans, clock: self.clock, unwind, hangs };
        match query.ask(effort) {
            Err(error) => Finding::Failed(error),
            Ok(Reply::OutOfTime) => Finding::Nothing { depth: 0 },
            Ok(Reply::OutOfMemory) => Finding::Retired,
            Ok(Reply::Holds(_)) => {
                self.level += 1;
                Finding::Nothing { depth: if query.covers_every_run() { scans.into() } else { 0 } }
            }
            Ok(Reply::Fails(run, call)) => {
                self.skipped = run.skipped;
                Finding::Candidate(
                    run.timeline,
                    Credit { solver: Some(call), ..Credit::new("esbmc-bmc", "found by ESBMC") },
                )
            }
        }
    }

    fn refine(&mut self) -> bool {
        match (self.skipped, self.clock, self.hangs) {
            (true, Clock::Free, _) => self.clock = Clock::Quiet,
            (true, Clock::Quiet, _) => self.clock = Clock::Exact,
            (_, _, Hangs::Repeating) => self.hangs = Hangs::OnlyRepeating,
            _ => return false,
        }
        true
    }
}
