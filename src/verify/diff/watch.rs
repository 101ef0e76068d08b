//! Finding the first scan in which two versions part, although each is played by itself.

use super::replay::{Played, Run};
use crate::machine::Ending;
use crate::model::{Cell, Term, reads};
use crate::simulate::Stimulus;
use indexmap::IndexSet;
use itertools::Itertools;
use rustc_hash::FxBuildHasher;

/// The conditions that are tested after every scan of a run.
pub const MOST_WATCHED: usize = 512;

impl<'a> Run<'a, '_> {
    /// Plays a run, and gives for each of some conditions over the product the first scan after which it is false.
    /// Of very many, the later ones are tested only at the end of a run that is completed.
    pub fn first_failures(
        &self,
        stimulus: &Stimulus,
        scans: u64,
        conditions: &[Term],
    ) -> ([Played<'a>; 2], Vec<Option<u64>>) {
        let (conditions, unwatched) = conditions.split_at(conditions.len().min(MOST_WATCHED));
        let mut cells = IndexSet::<Cell, FxBuildHasher>::default();
        conditions.iter().for_each(|it| reads(it, &mut |cell| _ = cells.insert(cell.clone())));
        let own = cells.iter().map(|cell| self.own_cell(cell)).collect_vec();
        let (mut values, mut changes) = (vec![0; cells.len()], Vec::new());
        let played = self.play_watched(stimulus, scans, false, &mut |side, scan, machine| {
            for (at, (_, term)) in own.iter().enumerate().filter(|it| it.1.0 == side) {
                let value = machine.eval(term);
                if std::mem::replace(&mut values[at], value) != value || scan == 1 {
                    changes.push((scan, at, value));
                }
            }
        });
        let finished = played.iter().map(|it| match it.ending {
            Ending::Completed => scans,
            Ending::Halted(scan, _) => scan - 1,
            Ending::Interrupted(scan) => scan,
        });
        let finished = finished.min().unwrap_or_default();
        changes.retain(|it| it.0 <= finished);
        changes.sort_by_key(|it| it.0);
        let mut first = vec![None; conditions.len()];
        for group in changes.chunk_by(|a, b| a.0 == b.0) {
            group.iter().for_each(|&(_, at, value)| values[at] = value);
            let read = |cell: &Cell| cells.get_index_of(cell).map_or(0, |at| values[at]);
            for (first, condition) in first.iter_mut().zip(conditions).filter(|it| it.0.is_none()) {
                *first = (condition.eval(&read) == 0).then_some(group[0].0);
            }
        }
        let is_completed = played.iter().all(|it| it.ending == Ending::Completed);
        first.extend(unwatched.iter().map(|it| (is_completed && !self.holds(it, &played)).then_some(scans)));
        (played, first)
    }
}
