//! Runs on random inputs, which reach the easy branches at little cost.

use super::explorer::{Explorer, Ways};
use super::runs::Visit;
use crate::ir::Role;
use crate::verify::random::{Pace, choices, random_stimulus};
use crate::verify::{Budget, Options};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Instructions to spend on all the runs of a small plant, and the scans that a large one gets all the same.
const WORK: u64 = 3_000_000;
const FEWEST_SCANS: u64 = 400;
/// A run that hangs is of no further use, so it is ended early.
const WATCHDOG: u64 = 100_000;
const RUNS: u32 = 120;

impl Explorer<'_> {
    /// Also gives the first scan in which each branch was passed by a run that had used a value which no controller need give.
    pub fn try_random_inputs(&self, ways: &mut Ways, budget: Budget) -> FxHashMap<usize, u64> {
        let mut doubtful = FxHashMap::default();
        let watchdog = budget.options.watchdog.min(WATCHDOG);
        let hasty = Budget { options: Options { watchdog, ..budget.options }, ..budget.share(3) };
        let (choices, mut random) = (choices(self.plant), fastrand::Rng::with_seed(1));
        let (mut stimuli, mut best) = (Vec::new(), FxHashMap::<usize, (bool, usize, Visit)>::default());
        let mut work = WORK.max(FEWEST_SCANS * self.simulator.code.size() as u64);
        for number in 0..RUNS {
            // The first run leaves the inputs at rest. Of the others, every second also writes variables from outside.
            let (scans, writes) =
                ([2, 2, 4, 4, 16, 16, 64, 64][number as usize % 8], number % 2 == 0 && number > 0);
            let driven = choices
                .iter()
                .filter(|it| number > 0 && (writes || self.plant.inputs[it.0].role == Role::Free));
            let stimulus = random_stimulus(&driven.collect_vec(), scans, Pace::Busy, &mut random);
            let passage = self.run(&stimulus, scans, hasty);
            for visit in passage.visits {
                if !writes && visit.scan >= passage.doubtful_from {
                    doubtful.entry(visit.branch).or_insert(visit.scan);
                }
                let known = best.entry(visit.branch).or_insert((writes, stimuli.len(), visit));
                if (writes, visit.scan) < (known.0, known.2.scan) {
                    *known = (writes, stimuli.len(), visit);
                }
            }
            work = work.saturating_sub(passage.work + 10 * stimulus.len() as u64);
            stimuli.push(stimulus);
            if work == 0 || hasty.is_over() {
                break;
            }
        }
        tracing::info!(runs = stimuli.len(), branches = best.len(), "tried random inputs");
        for (_, run, visit) in best.into_values().sorted_by_key(|it| (it.0, it.2.scan, it.1, it.2.branch)) {
            if !ways.is_easy(visit.branch)
                && let Some(witness) = self.confirm(visit, &stimuli[run], budget)
            {
                self.take(Some(visit.branch), witness, ways, budget);
            }
        }
        doubtful
    }
}
