//! Tasks that do not start at a tick: an event task that the code starts, and a freewheeling task.

use super::uses::{Footprint, UseCounts};
use crate::ir::Configuration;
use crate::model::Stmt;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cell::OnceCell;
use std::collections::BTreeMap;

/// For each priority, the cells that its tasks may read earlier or later than the order of a tick says. `triggers` has,
/// for each task, the code that reads its SINGLE input.
pub(super) fn unordered_reads(
    configuration: &Configuration,
    (jobs, priorities): (&[Vec<Stmt>], &[u32]),
    triggers: &[Vec<Stmt>],
) -> BTreeMap<u32, UseCounts> {
    let mut unordered = BTreeMap::<u32, UseCounts>::new();
    let all = || configuration.jobs.iter().map(|job| job.task).zip(jobs).zip(priorities);
    let freewheels = |task: Option<usize>| task.is_some_and(|task| configuration.tasks[task].freewheels);
    for (number, task) in configuration.tasks.iter().enumerate().filter(|(_, task)| task.single.is_some()) {
        let mut overtaken = Overtaken {
            trigger: Footprint::of(&triggers[number]).reads,
            cells: unordered.entry(task.priority).or_default(),
            calls: FxHashMap::default(),
        };
        all().fold(false, |is_raised, ((_, body), &priority)| {
            overtaken.list(body, is_raised, priority > task.priority)
        });
    }
    if all().any(|((task, _), _)| freewheels(task)) {
        let footprints: Vec<_> = jobs.iter().map(|body| Footprint::of(body)).collect();
        for (((reader, _), &priority), own) in all().zip(&footprints) {
            let is_apart = |writer| writer != reader && (freewheels(writer) || freewheels(reader));
            let writers = all().zip(&footprints).filter(|(((writer, _), _), _)| is_apart(*writer));
            for cell in writers.flat_map(|(_, other)| other.written()).filter(|cell| own.reads.has(cell)) {
                unordered.entry(priority).or_default().add(cell, 1);
            }
        }
    }
    unordered.retain(|_, cells| !cells.is_empty());
    unordered
}

/// Tells which jobs may raise an event. It looks at their code once, and only if it is asked.
pub(in crate::plant) struct Raisers<'a> {
    jobs: &'a [Vec<Stmt>],
    footprints: OnceCell<Vec<Footprint>>,
}

impl<'a> Raisers<'a> {
    pub fn among(jobs: &'a [Vec<Stmt>]) -> Self {
        Self { jobs, footprints: OnceCell::new() }
    }

    /// The jobs that write what the code of a SINGLE input reads.
    pub fn of(&self, trigger: &[Stmt]) -> Vec<usize> {
        let trigger = Footprint::of(trigger).reads;
        if trigger.is_empty() {
            return Vec::new();
        }
        let footprints =
            self.footprints.get_or_init(|| self.jobs.iter().map(|job| Footprint::of(job)).collect());
        footprints.iter().positions(|job| job.written().any(|cell| trigger.has(cell))).collect()
    }
}

/// Finds the writes that an event task can overtake, as it does that of `parts` in `go := TRUE; parts := n;`.
struct Overtaken<'a> {
    trigger: UseCounts,
    cells: &'a mut UseCounts,
    /// What [`Self::list`] has given for a procedure and its other arguments.
    calls: FxHashMap<(u64, bool, bool), bool>,
}

impl Overtaken<'_> {
    /// Whether the trigger may have been written after these statements, given whether it may have been before them.
    fn list(&mut self, body: &[Stmt], mut is_raised: bool, is_interrupted: bool) -> bool {
        for stmt in body {
            if let Some(cell) = stmt.target() {
                if is_raised && is_interrupted {
                    self.cells.add(cell, 1);
                }
                is_raised |= self.trigger.has(cell);
            }
            let [first, second] = stmt.children();
            is_raised = match stmt {
                Stmt::Call(procedure) => {
                    let key = (procedure.id(), is_raised, is_interrupted);
                    let known = self.calls.get(&key).copied();
                    let after = known.unwrap_or_else(|| self.list(first, is_raised, is_interrupted));
                    *self.calls.entry(key).or_insert(after)
                }
                // The next pass follows a write in this one.
                Stmt::Loop(..) => {
                    (is_raised || self.list(first, false, is_interrupted))
                        && self.list(first, true, is_interrupted)
                }
                _ => {
                    self.list(first, is_raised, is_interrupted) | self.list(second, is_raised, is_interrupted)
                }
            };
        }
        is_raised
    }
}
