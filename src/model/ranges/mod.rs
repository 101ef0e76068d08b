//! Abstract interpretation: ranges that hold in every scan, and bounds on loops.
//!
//! At its coarsest it keeps one range for each variable. At its finest it keeps a state for each mode
//! of the program, with the differences between counters, which is what timers need.

mod interpret;
mod looping;
mod range;
mod reals;
mod state;
mod terms;

pub use interpret::Interpreter;
pub use range::Range;
pub use reals::Reals;
pub use state::State;
pub use terms::Layout;

use super::{Model, Port, SiteId, Stmt, Traits, VarId};
use indexmap::IndexMap;
use interpret::Mode;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use state::Landmarks;
use std::collections::VecDeque;

/// The most counters whose differences are kept.
const MOST_RELATED: usize = 10;
/// The most values of one variable that tell modes apart.
const MOST_VALUES: usize = 130;
const MOST_MODES: usize = 100_000;
/// Joins into a mode before widening starts.
const EXACT_JOINS: u32 = 3;

#[derive(Clone, Copy)]
pub struct Precision {
    /// The most states kept apart at one point of a scan.
    pub width: usize,
    /// Passes of a loop that are run one by one.
    pub unroll: u32,
    /// Keep a state for each mode between scans, with the differences between counters.
    pub modes: bool,
    /// Follow no run past a failed check. Only the first failure is then found.
    pub ends_at_failure: bool,
}

impl Precision {
    pub const COARSE: Self = Self { width: 1, unroll: 0, modes: false, ends_at_failure: false };
    pub const PLAIN: Self = Self { width: 4, unroll: 40, ..Self::COARSE };
    pub const FINE: Self = Self { width: 256, unroll: 300, modes: true, ends_at_failure: true };
}

/// What may happen in the runs that were covered.
#[derive(Default)]
pub struct Findings {
    /// The checks and stops that may fail.
    pub failing: FxHashSet<SiteId>,
    /// For each loop that may be entered, how often it can start again, if that is known.
    pub bounds: FxHashMap<SiteId, Option<u64>>,
    /// An assumption may exclude a run.
    pub excludes: bool,
    /// By [`Stmt::identity`]: whether a branch's condition may be false, and whether true.
    arms: FxHashMap<usize, [bool; 2]>,
    /// By [`Stmt::identity`]: the first and last element that a write may reach.
    pub elements: FxHashMap<usize, (u32, u32)>,
}

impl Findings {
    /// How often a loop can start again once entered.
    pub fn bound(&self, site: SiteId) -> Option<u64> {
        self.bounds.get(&site).copied().unwrap_or(Some(0))
    }
}

pub struct Analysis {
    pub layout: Layout,
    pub findings: Findings,
    /// Between scans the model is in one of these states, as far as [`Traits::state`] goes.
    pub invariant: Vec<State>,
}

impl Port {
    /// All the values that the outside world may write.
    pub fn range(&self, model: &Model) -> Range {
        match (self.domain.first(), self.domain.last()) {
            (Some(first), Some(last)) => Range::Ints(first.0, last.1),
            _ => Range::full(model.vars[self.var].ty()),
        }
    }
}

struct Entry {
    state: State,
    joins: u32,
    queued: bool,
}

/// Analyses every run of a model. `None` if the fuel runs out or `stop` says so.
pub fn analyse(
    model: &Model,
    traits: &Traits,
    precision: Precision,
    fuel: u64,
    stop: &dyn Fn() -> bool,
) -> Option<Analysis> {
    let mut interpreter = Interpreter::new(model, precision, fuel);
    interpreter.detailed = true;
    let related =
        if precision.modes { &traits.counters[..traits.counters.len().min(MOST_RELATED)] } else { &[] };
    if precision.modes {
        interpreter.control = traits.control.iter().map(|&var| interpreter.layout.slot(var, 0)).collect();
    }
    let initial = interpreter.initial(related);
    let kept: FxHashSet<VarId> = traits.state.iter().copied().collect();
    let scratch = (0..model.vars.len() as u32).map(VarId).filter(|var| !kept.contains(var));
    let scratch: Vec<usize> = scratch.flat_map(|var| interpreter.layout.slots(var)).collect();

    let mut values = vec![FxHashSet::default(); interpreter.control.len()];
    let mut modes: IndexMap<Mode, Entry, FxBuildHasher> = IndexMap::default();
    let mut queue = VecDeque::new();
    let mut arrived = vec![initial.clone()];
    loop {
        for mut state in arrived {
            scratch.iter().for_each(|&slot| state.set(slot, initial.get(slot)));
            let mut mode = interpreter.mode(&state);
            for (value, seen) in mode.iter_mut().zip(&mut values) {
                *value = value
                    .filter(|&value| seen.contains(&value) || seen.len() < MOST_VALUES && seen.insert(value));
            }
            let slot = modes.entry(mode);
            let index = slot.index();
            let entry = slot.or_insert_with(|| Entry { state: state.clone(), joins: 0, queued: false });
            match entry.joins {
                0 => {}
                _ if entry.state.covers(&state) => continue,
                1..=EXACT_JOINS => entry.state.join(&state),
                joins if joins < looping::CAREFUL_WIDENINGS => {
                    entry.state.widen(&state, &interpreter.layout.types, &interpreter.landmarks);
                }
                _ => entry.state.widen(&state, &interpreter.layout.types, &Landmarks::default()),
            }
            if !std::mem::replace(&mut entry.queued, true) {
                entry.joins += 1;
                queue.push_back(index);
            }
        }
        if interpreter.fuel == 0 || modes.len() > MOST_MODES || stop() {
            return None;
        }
        let Some(index) = queue.pop_front() else { break };
        modes[index].queued = false;
        let mut state = modes[index].state.clone();
        state.tighten();
        interpreter.sample(&mut state);
        arrived = interpreter.scan(state);
    }
    let invariant = modes.into_values().map(|entry| entry.state).collect();
    Some(Analysis { layout: interpreter.layout, findings: interpreter.findings, invariant })
}

impl Analysis {
    /// The values that an element of a state variable can have between scans.
    pub fn range(&self, var: VarId, element: u32) -> Range {
        let slot = self.layout.slot(var, element);
        self.invariant[1..].iter().fold(self.invariant[0].get(slot), |all, state| all.join(state.get(slot)))
    }

    /// The analysed body without the arms that no run takes and the checks that none fails.
    pub fn prune(&self, body: &[Stmt]) -> Vec<Stmt> {
        let mut out = Vec::new();
        for stmt in body {
            match (stmt, self.findings.arms.get(&stmt.identity())) {
                (Stmt::If(_, then, _), Some([false, true])) => out.extend(self.prune(then)),
                (Stmt::If(_, _, otherwise), Some([true, false])) => out.extend(self.prune(otherwise)),
                (Stmt::Check(_, site), _) if !self.findings.failing.contains(site) => {}
                _ => out.push(stmt.map_children(&mut |inner| self.prune(inner))),
            }
        }
        out
    }
}
