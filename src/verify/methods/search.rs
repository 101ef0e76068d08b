//! Guided simulation, for failures that lie deep.
//!
//! It keeps the states in which something new happened, returns to one, and from there holds inputs,
//! pulses them, or tries them at random. It never proves anything.

use super::values::Uses;
use super::{Credit, Effort, Finding, Method};
use crate::ir::{Bits, Scalar};
use crate::verify::question::{Question, Stretch, Timeline, extend};
use crate::verify::runner::{Cut, Runner};
use rustc_hash::FxHashSet;
use std::hash::BuildHasher;
use std::sync::Arc;

const MOST_BYTES: usize = 32 << 20;
/// The most changes of the inputs in one plan.
const MOST_STRETCHES: u64 = 1 << 22;
/// Plans that are tried at once from a state in which a branch was first taken.
const BURST: u32 = 24;
/// Each value of a counter up to this is new; above it, each power of two.
const SMALL_COUNT: i128 = 32;

/// Inputs to repeat, each for its own number of scans.
type Plan = Arc<[Stretch]>;

struct Node {
    state: Vec<Bits>,
    /// The scans since the cold start.
    scans: u64,
    /// The node before, and the plan that led here from it.
    from: Option<(usize, Plan)>,
    /// How much it has been tried, for its promise.
    wear: u32,
    /// A branch was first taken on the way here.
    promising: bool,
}

#[derive(Default)]
pub(super) struct Search {
    nodes: Vec<Node>,
    /// The nodes whose burst is not over.
    fresh: Vec<(usize, u32)>,
    likely: Vec<Vec<Bits>>,
    /// The lengths of time after which something has been seen to happen.
    delays: Vec<u64>,
    outcomes: Vec<u8>,
    features: FxHashSet<u64>,
    seed: u64,
    plans: u64,
    no_leaps: bool,
}

impl Method for Search {
    fn attempt(&mut self, question: &Question, effort: &Effort) -> Finding {
        let mut runner = Runner::new(question);
        runner.leaps = !self.no_leaps;
        if self.nodes.is_empty() {
            let uses = Uses::of(&question.model);
            self.likely =
                question.model.ports.iter().map(|port| uses.likely(&question.model, port)).collect();
            self.nodes.push(Node { state: runner.state(), scans: 0, from: None, wear: 0, promising: true });
            self.fresh.push((0, BURST));
        }
        runner.swap_seen(&mut self.outcomes);
        let mut rng = fastrand::Rng::with_seed(self.seed);
        let mut found = None;
        while found.is_none() && runner.work < effort.work && !(effort.stop)() {
            found = self.try_plan(question, effort, &mut runner, &mut rng);
        }
        self.seed = rng.get_seed();
        runner.swap_seen(&mut self.outcomes);
        match found {
            Some(timeline) => {
                Finding::Candidate(timeline, Credit::new("simulation", "found by guided simulation"))
            }
            None => Finding::Nothing { depth: 0 },
        }
    }

    /// A leap has jumped over something, so every state that was kept is in doubt.
    fn refine(&mut self) -> bool {
        let had_leaps = !self.no_leaps;
        *self = Self { no_leaps: true, ..Self::default() };
        had_leaps
    }
}

impl Search {
    /// The states that are most worth solving from, each with its node.
    pub fn frontier(&self, most: usize) -> Vec<(usize, &[Bits])> {
        let mut nodes: Vec<_> = self.nodes.iter().enumerate().rev().collect();
        nodes.sort_by_key(|(_, node)| !node.promising);
        nodes.into_iter().take(most).map(|(number, node)| (number, &node.state[..])).collect()
    }

    pub fn states(&self) -> impl Iterator<Item = &[Bits]> {
        self.nodes.iter().map(|node| &node.state[..])
    }

    /// Keeps the state that some inputs lead to from a node, and tries their values elsewhere too.
    pub fn adopt(&mut self, question: &Question, node: usize, steps: &[Stretch]) {
        let mut runner = Runner::new(question);
        runner.restore(&self.nodes[node].state, self.nodes[node].scans);
        for step in steps {
            if runner.hold(&step.inputs, step.scans, u64::MAX, &mut |_| {}).is_err() {
                return;
            }
            for (likely, value) in self.likely.iter_mut().zip(step.inputs.iter()) {
                if !likely.contains(value) {
                    likely.push(*value);
                }
            }
            self.keep(&runner, (node, steps.into()), true);
        }
    }

    /// The inputs that lead to a node.
    pub fn timeline(&self, node: usize) -> Timeline {
        let mut legs = Vec::new();
        let mut at = &self.nodes[node];
        while let Some((before, plan)) = &at.from {
            legs.push((plan, at.scans - self.nodes[*before].scans));
            at = &self.nodes[*before];
        }
        let mut timeline = Timeline::new();
        legs.into_iter().rev().for_each(|(plan, scans)| follow(&mut timeline, plan, scans));
        timeline
    }

    fn pick(&mut self, rng: &mut fastrand::Rng) -> usize {
        if let Some((node, left)) = self.fresh.last_mut() {
            let node = *node;
            *left -= 1;
            self.fresh.pop_if(|entry| entry.1 == 0);
            return node;
        }
        let wear = |node: &Node| if node.promising { node.wear } else { 8 * node.wear + 8 };
        let node = (0..4)
            .map(|_| rng.usize(..self.nodes.len()))
            .min_by_key(|&node| wear(&self.nodes[node]))
            .unwrap_or(0);
        self.nodes[node].wear += 1;
        node
    }

    fn value(&self, question: &Question, port: usize, rng: &mut fastrand::Rng) -> Bits {
        let ty = question.port_type(port);
        let random = match rng.u8(..8) {
            _ if ty == Scalar::Bool => None,
            0 if ty.is_float() => Some(ty.of_float((rng.f64() - 0.3) * 10f64.powi(rng.i32(0..5)))),
            0 => Some(ty.wrap(rng.u64(..))),
            1 => Some(ty.of_int(rng.i128(-20..300))),
            _ => None,
        };
        let likely = &self.likely[port];
        random
            .filter(|&value| question.model.ports[port].admits(ty, value))
            .unwrap_or_else(|| likely[rng.usize(..likely.len())])
    }

    /// Inputs that differ from these in a few ports, or in all.
    fn vary(&self, question: &Question, inputs: &[Bits], rng: &mut fastrand::Rng) -> Arc<[Bits]> {
        let mut varied = inputs.to_vec();
        if rng.u8(..3) == 0 {
            (0..varied.len()).for_each(|port| varied[port] = self.value(question, port, rng));
        } else if !varied.is_empty() {
            for _ in 0..rng.u8(1..3) {
                let port = rng.usize(..varied.len());
                varied[port] = if question.port_type(port) == Scalar::Bool {
                    varied[port] ^ 1
                } else {
                    self.value(question, port, rng)
                };
            }
        }
        varied.into()
    }

    /// A plan from a node, and the most times to go through it.
    fn plan(
        &mut self,
        question: &Question,
        node: usize,
        horizon: u64,
        rng: &mut fastrand::Rng,
    ) -> (Plan, u64) {
        let before = self.nodes[node].from.as_ref().map(|from| from.1.clone());
        let last = before
            .as_ref()
            .and_then(|plan| plan.last())
            .map_or_else(|| question.initial_inputs(), |last| last.inputs.clone());
        self.plans += 1;
        let period = question.model.hyperperiod.min(64);
        match (rng.u8(..8), before) {
            _ if self.plans == 1 => ([Stretch { inputs: last, scans: horizon }].into(), 1),
            (0, Some(plan)) => (plan, MOST_STRETCHES),
            (0..=2, _) => ([Stretch { inputs: self.vary(question, &last, rng), scans: horizon }].into(), 1),
            (3 | 4, _) => {
                let first = if rng.bool() { last } else { self.vary(question, &last, rng) };
                let second = self.vary(question, &first, rng);
                let pulse = [first, second].map(|inputs| {
                    let waits = !self.delays.is_empty() && rng.u8(..3) == 0;
                    let scans = if waits {
                        self.delays[rng.usize(..self.delays.len())] + rng.u64(..3)
                    } else {
                        period * rng.u64(1..3)
                    };
                    Stretch { inputs, scans }
                });
                (pulse.into(), MOST_STRETCHES)
            }
            _ => {
                let mut inputs = last;
                let steps = (0..rng.u8(1..8)).map(|_| {
                    inputs = self.vary(question, &inputs, rng);
                    Stretch { inputs: inputs.clone(), scans: if rng.bool() { 1 } else { period } }
                });
                (steps.collect(), 1)
            }
        }
    }

    fn try_plan(
        &mut self,
        question: &Question,
        effort: &Effort,
        runner: &mut Runner,
        rng: &mut fastrand::Rng,
    ) -> Option<Timeline> {
        // Deeper failures take longer to replay, so they are looked for later.
        let horizon = (1u64 << 21 << (3 * effort.round).min(12)).min(1 << 33);
        let node = self.pick(rng);
        let (plan, repeats) = self.plan(question, node, horizon, rng);
        let start = self.nodes[node].scans;
        runner.restore(&self.nodes[node].state, start);
        // Most plans get little work, and a few get much.
        let allowance = 200 * (question.code.size() as u64 + 10)
            << (2 * rng.u64(1..).trailing_zeros().div_ceil(3)).min(20);
        let limit =
            runner.work + if self.plans == 1 { effort.work / 4 } else { allowance.min(effort.work / 2) };
        runner.work += 50 + 10 * plan.len() as u64;
        let mut lap = (Vec::new(), 0);
        for (count, stretch) in
            (0..repeats.saturating_mul(plan.len() as u64).min(MOST_STRETCHES)).zip(plan.iter().cycle())
        {
            let began = runner.scans;
            let scans = stretch.scans.min(horizon.saturating_sub(began));
            let result = runner.hold(&stretch.inputs, scans, limit, &mut |runner| {
                self.observe(question, runner, node, &plan, began)
            });
            match result {
                Err(Cut::Halted(halt)) if question.is_answered_by(halt) => {
                    let mut timeline = self.timeline(node);
                    follow(&mut timeline, &plan, runner.scans - start);
                    return Some(timeline);
                }
                // A long plan that was cut short may be taken up again from here.
                Err(Cut::OutOfWork) if runner.scans - start > 4000 => {
                    self.keep(runner, (node, plan.clone()), false)
                }
                _ => {}
            }
            // A plan that has brought the state back to where it was has nothing more to show.
            let lapped = (count + 1) % plan.len() as u64 == 0 && {
                let state = runner.state();
                lap = (if state == lap.0 { Vec::new() } else { state }, lap.1 + 1);
                lap.0.is_empty()
            };
            if result.is_err() || scans == 0 || lapped {
                break;
            }
        }
        None
    }

    /// Keeps the present state if anything about it is new.
    fn observe(&mut self, question: &Question, runner: &mut Runner, node: usize, plan: &Plan, began: u64) {
        let value = |var| runner.machine.slots[question.code.slot(var, 0)];
        let hasher = rustc_hash::FxBuildHasher;
        let mode = question.traits.control.iter().fold(0, |mode, &var| hasher.hash_one((mode, value(var))));
        let mut is_new = self.features.insert(mode);
        let mut promising = runner.path.is_new;
        for &var in &question.traits.counters {
            let count = question.model.vars[var].ty().to_int(value(var));
            let is_age = question.model.clocks.iter().any(|clock| clock.0 == var);
            let step = if count.abs() <= SMALL_COUNT && !is_age {
                count
            } else {
                count.signum() * (SMALL_COUNT + i128::from(count.unsigned_abs().max(1).ilog2()))
            };
            promising |= !is_age
                && count.abs() <= SMALL_COUNT
                && self.features.insert(hasher.hash_one((var, step, 0)));
            is_new |= self.features.insert(hasher.hash_one((var, step)));
        }
        // The last scan before a branch changes is where a window of one scan is entered from.
        promising |= runner.has_leapt && self.features.insert(hasher.hash_one((mode, runner.path.hash(), 1)));
        runner.path.is_new = false;
        runner.work += 10 + 4 * (question.traits.control.len() + 4 * question.traits.counters.len()) as u64;
        if promising && runner.scans - began > 2 && !self.delays.contains(&(runner.scans - began)) {
            self.delays.push(runner.scans - began);
        }
        if is_new || promising {
            self.keep(runner, (node, plan.clone()), promising);
        }
    }

    fn keep(&mut self, runner: &Runner, from: (usize, Plan), promising: bool) {
        let state = runner.state();
        let bytes = self.nodes.len() * (8 * state.len() + 200);
        if bytes < MOST_BYTES || promising && bytes < 2 * MOST_BYTES {
            self.fresh.extend(promising.then_some((self.nodes.len(), BURST)));
            self.nodes.push(Node { state, scans: runner.scans, from: Some(from), wear: 0, promising });
        }
    }
}

/// Appends the first scans of a plan that is repeated.
fn follow(timeline: &mut Timeline, plan: &[Stretch], mut scans: u64) {
    for stretch in plan.iter().cycle() {
        let taken = stretch.scans.min(scans);
        if taken == 0 {
            return;
        }
        extend(timeline, &stretch.inputs, taken);
        scans -= taken;
    }
}
