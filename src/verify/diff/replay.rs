//! Confirming a difference: one table of inputs is replayed on both whole plants, which never see each other.

use super::interface::Interface;
use super::product::Product;
use super::unchanged::Unchanged;
use super::{Difference, NEW, OLD, Replay, SIDES, sameness};
use crate::ir::{Role, Unspecified};
use crate::machine::{Ending, Halt, Machine};
use crate::model::{Cell, SiteKind, Term};
use crate::plant::{Input, Plant, Reads};
use crate::simulate::{Change, Failure, FailureKind, Recorder, Simulator, Stimulus, Trace};
use crate::verify::goal::SiteClass;
use crate::verify::question::{Question, Timeline, length};
use crate::verify::shrink::Shrunk;
use crate::verify::witness::{
    Confirmed, Expiries, MOST_CHANGES, Rejection, named, relevant_timers, rests_on, runs_to_replay,
};
use crate::verify::{Budget, Need, Witness};
use crate::workers;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::sync::OnceLock;

/// Instructions to spend on doing without writes from outside.
const WORK: u64 = 100_000_000;
const MOST_INPUT_WAVES: usize = 22;

pub(super) struct Pair<'a> {
    pub plants: [&'a Plant<'a>; 2],
    pub product: &'a Product,
    pub interface: &'a Interface,
    pub unchanged: &'a Unchanged,
    /// What each port of the product is called.
    pub inputs: Vec<Input>,
    pub simulators: OnceLock<Vec<Simulator<'a>>>,
}

/// How a run on both plants ends.
#[derive(Clone, Copy)]
pub(super) enum End {
    /// The output that is asked about differs after the last scan.
    Differs,
    /// This version stops in this scan, and the other finishes it.
    Stops(usize, u64, Halt),
    BothStop(u64, Halt),
}

/// One side's part of a run.
pub(super) struct Played<'a> {
    pub machine: Machine<'a>,
    pub ending: Ending,
    timers: Expiries,
    trace: Option<Trace>,
}

impl<'p> Pair<'p> {
    /// For replays that are to show a difference in an output, or with none a hang or a fault.
    pub fn run<'a>(
        &'a self,
        output: Option<usize>,
        question: Option<&'a Question>,
        budget: Budget<'a>,
    ) -> Run<'a, 'p> {
        let simulators =
            self.simulators.get_or_init(|| workers::map(budget.options.jobs, self.plants, Simulator::new));
        Run { pair: self, simulators, output, question, budget }
    }

    /// `output` is the one that the question is about. With none, it is about hangs and faults.
    pub fn confirm(
        &self,
        output: Option<usize>,
        question: &Question,
        timeline: &Timeline,
        budget: Budget,
    ) -> Result<(Confirmed, Difference), Rejection> {
        let runs = runs_to_replay(question, timeline, budget)?;
        if rests_on(question, &runs[0].timeline, Unspecified::is_guessed).is_some() {
            return Err(Rejection::External(None));
        }
        let run = self.run(output, Some(question), budget);
        let mut rejection = Rejection::NotReproduced;
        for Shrunk { timeline, matters } in runs {
            let (stimulus, scans) = (self.stimulus(question, &timeline, &matters), length(&timeline));
            let stimulus = run.fewest_writes(stimulus, scans);
            let played = run.play(&stimulus, scans, true);
            let Some(end) = run.end(&played) else { continue };
            let Some(difference) = run.difference(stimulus, scans, end, played) else { continue };
            let site = match end {
                End::Differs => Some(question.sites[0]),
                End::Stops(side, _, halt) => halt.site().map(|site| self.product.numbers.site(side, site)),
                End::BothStop(_, halt) => halt.site(),
            };
            let Some(site) = site else { continue };
            let class = SiteClass::of(
                question.model.sites[if run.is_wanted(end) { question.sites[0] } else { site }].kind,
            );
            let inputs = question.model.ports.iter().map(|port| port.input).collect();
            let confirmed = Confirmed { class, site, witness: difference.witness.clone(), inputs, timeline };
            if run.is_wanted(end) {
                return Ok((confirmed, difference));
            } else if output.is_some() {
                rejection = Rejection::EndedBy(Box::new(confirmed));
            }
        }
        Err(rejection)
    }

    /// The condition over the product that an output is the same in both versions.
    pub fn same(&self, output: usize) -> Term {
        let output = &self.interface.outputs[output];
        let signals = output.terminals.each_ref().map(|it| &it.signal);
        sameness::condition(signals, output.is_wired, &|side, term| self.product.numbers.term(side, term))
    }

    /// The changes of the product's wires.
    fn stimulus(&self, question: &Question, timeline: &Timeline, matters: &[bool]) -> Stimulus {
        let ports: FxHashMap<_, _> =
            question.model.ports.iter().enumerate().map(|(at, port)| (port.input, at)).collect();
        let mut stimulus = Stimulus::new();
        for (input, (wire, port)) in self.product.wires.iter().zip(&self.product.model.ports).enumerate() {
            let (own, gate) = (ports.get(&input), wire.gate.and_then(|gate| ports.get(&gate)));
            if !(own.is_some_and(|&at| matters[at]) || gate.is_some() || wire.is_always_driven) {
                continue;
            }
            let initial = self.product.model.vars[port.var].init[port.element as usize];
            let (mut scan, mut last) = (1, None);
            for stretch in timeline {
                let value = own.map_or(initial, |&at| stretch.inputs[at]);
                let is_admitted = [OLD, NEW].into_iter().all(|side| {
                    wire.inputs[side].is_none_or(|at| self.plants[side].inputs[at].admits(value))
                });
                let is_idle_event = self.inputs[input].role == Role::Event && value == 0 && last.is_none();
                let value = Some(value).filter(|_| {
                    is_admitted && !is_idle_event && gate.is_none_or(|&at| stretch.inputs[at] != 0)
                });
                if std::mem::replace(&mut last, value) != value {
                    stimulus.push(Change { scan, input, value });
                }
                scan += stretch.scans;
            }
        }
        stimulus.sort_by_key(|change| change.scan);
        stimulus
    }

    /// The changes that one version sees, by its own inputs.
    fn own(&self, side: usize, stimulus: &Stimulus) -> Stimulus {
        let own = stimulus.iter().filter_map(|change| {
            let input = self.product.wires[change.input].inputs[side]?;
            let [from, to] =
                [&self.inputs[change.input], &self.plants[side].inputs[input]].map(|it| it.notation.scalar());
            let value = change.value.map(|bits| if from == to { bits } else { to.of_int(from.to_int(bits)) });
            Some(Change { scan: change.scan, input, value })
        });
        own.collect()
    }
}

pub(super) struct Run<'a, 'p> {
    pub pair: &'a Pair<'p>,
    pub simulators: &'a [Simulator<'a>],
    pub output: Option<usize>,
    /// The slice whose run is replayed, if it came from one.
    question: Option<&'a Question>,
    budget: Budget<'a>,
}

impl<'a> Run<'a, '_> {
    pub fn is_wanted(&self, end: End) -> bool {
        matches!((end, self.output), (End::Differs, _) | (End::Stops(..), None))
    }

    pub fn play(&self, stimulus: &Stimulus, scans: u64, is_shown: bool) -> [Played<'a>; 2] {
        self.play_watched(stimulus, scans, is_shown, &mut |_, _, _| {})
    }

    /// `after_scan` gets the version, the scan and its machine.
    pub fn play_watched(
        &self,
        stimulus: &Stimulus,
        scans: u64,
        is_shown: bool,
        after_scan: &mut dyn FnMut(usize, u64, &Machine),
    ) -> [Played<'a>; 2] {
        [OLD, NEW].map(|side| {
            let (simulator, plant) = (&self.simulators[side], self.pair.plants[side]);
            let own = self.pair.own(side, stimulus);
            let mut timers = Expiries::new(
                self.question.filter(|_| is_shown).map(|it| relevant_timers(plant, it)).unwrap_or_default(),
                simulator,
            );
            let mut recorder = (is_shown && self.budget.options.traces).then(|| {
                let output =
                    self.output.map(|at| self.pair.interface.outputs[at].terminals[side].signal.clone());
                let shown = stimulus
                    .iter()
                    .map(|it| self.pair.product.wires[it.input].inputs)
                    .unique()
                    .take(MOST_INPUT_WAVES);
                let inputs = shown.filter(|it| side == NEW || it[NEW].is_none()).filter_map(|it| it[side]);
                let inputs =
                    inputs.flat_map(|input| plant.input_signals(input)).unique_by(|it| it.name.clone());
                Recorder::new(plant, output.into_iter().chain(inputs).collect())
            });
            recorder.iter_mut().for_each(|recorder| recorder.most_changes = MOST_CHANGES);
            let mut machine = Machine::new(&simulator.code, &[], self.budget.options.watchdog);
            let ending =
                machine.play(&simulator.wiring, &own, scans, &|| self.budget.is_over(), |scan, machine| {
                    timers.note(scan, machine);
                    after_scan(side, scan, machine);
                    recorder.iter_mut().for_each(|recorder| recorder.record(scan, machine));
                });
            Played { machine, ending, timers, trace: recorder.map(|it| it.trace) }
        })
    }

    /// `None` if the versions do not part, or if the run does not count.
    pub fn end(&self, played: &[Played; 2]) -> Option<End> {
        let mut halts = [None; 2];
        for (side, Played { ending, machine, .. }) in played.iter().enumerate() {
            // Only a complete slice can tell whether the difference rests on a value that no controller need give.
            if self.question.is_none_or(|it| it.is_abstract)
                && machine.unspecified.is_some_and(|why| why.is_guessed())
            {
                return None;
            }
            halts[side] = match *ending {
                Ending::Completed => None,
                Ending::Halted(scan, halt) => Some((scan, halt)),
                Ending::Interrupted(_) => return None,
            };
        }
        let Some(first) = halts.iter().flatten().map(|it| it.0).min() else {
            return self
                .output
                .filter(|&output| !self.holds(&self.pair.same(output), played))
                .map(|_| End::Differs);
        };
        let halts = halts.map(|it| it.filter(|it| it.0 == first).map(|it| it.1));
        for (plant, halt) in self.pair.plants.iter().zip(halts) {
            let Some(halt) = halt else { continue };
            let is_real = |site: &_| {
                !plant.waiting_loops.contains(site)
                    && !matches!(plant.model.sites[*site].kind, SiteKind::Unmodelled(_))
            };
            halt.site().filter(is_real)?;
        }
        match halts {
            [Some(halt), Some(_)] => Some(End::BothStop(first, halt)),
            _ => [OLD, NEW].into_iter().find_map(|side| Some(End::Stops(side, first, halts[side]?))),
        }
    }

    /// Whether a condition over the product holds at the end of a run.
    pub fn holds(&self, condition: &Term, played: &[Played; 2]) -> bool {
        let read = |cell: &Cell| {
            let (side, term) = self.own_cell(cell);
            played[side].machine.eval(&term)
        };
        condition.eval(&read) != 0
    }

    /// The version that has a cell of the product, and its value there.
    pub fn own_cell(&self, cell: &Cell) -> (usize, Term) {
        let product = self.pair.product;
        let (side, var) = product.numbers.owner(cell.var);
        (side, Term::leaf(product.model.vars[cell.var].ty(), Cell { var, ..cell.clone() }))
    }

    /// Does without all the writes from outside if it can, and otherwise without each in turn.
    fn fewest_writes(&self, mut stimulus: Stimulus, scans: u64) -> Stimulus {
        let is_outside =
            |input: &usize| matches!(self.pair.inputs[*input].role, Role::Writable | Role::Event);
        let written = stimulus.iter().map(|it| it.input).filter(is_outside).unique().collect_vec();
        let cost = scans.saturating_mul(self.simulators.iter().map(|it| it.code.size() as u64).sum()).max(1);
        for dropped in [&written[..]].into_iter().chain(written.chunks(1)).take(1 + (WORK / cost) as usize) {
            let fewer: Stimulus =
                stimulus.iter().filter(|it| !dropped.contains(&it.input)).cloned().collect();
            if fewer.len() < stimulus.len()
                && self.end(&self.play(&fewer, scans, false)).is_some_and(|it| self.is_wanted(it))
            {
                stimulus = fewer;
            }
        }
        stimulus
    }

    pub fn difference(
        &self,
        mut stimulus: Stimulus,
        scans: u64,
        end: End,
        played: [Played; 2],
    ) -> Option<Difference> {
        let Pair { plants, inputs, interface, .. } = self.pair;
        let stop = |side: usize, halt| {
            self.simulators[side].failure(&played[side].machine, halt, self.budget.options.watchdog)
        };
        let (side, scans, failure, values) = match end {
            End::Stops(side, scan, halt) => (side, scan, stop(side, halt)?, None),
            End::BothStop(scan, halt) => (OLD, scan, stop(OLD, halt)?, None),
            End::Differs => {
                let terminals = &interface.outputs[self.output?].terminals;
                let values = [OLD, NEW]
                    .map(|side| terminals[side].signal.value(&|term| played[side].machine.eval(term)));
                let (kind, span) = (FailureKind::Property, terminals[NEW].span);
                let labelled = SIDES.map(String::from).into_iter().zip(values.clone()).collect();
                (NEW, scans, Failure { kind, span, instance: String::new(), values: labelled }, Some(values))
            }
        };
        stimulus.retain(|change| change.scan <= scans);
        let timers = played.iter().flat_map(|it| &it.timers.expired).filter(|it| it.2 <= scans);
        let mut witness = Witness {
            timers: timers.cloned().unique_by(|it| (it.0.clone(), it.2)).collect(),
            trace: self.joint_trace(played.map(|it| it.trace), scans),
            ..Witness::new(plants[side], inputs, &stimulus, scans, failure)
        };
        let strays = |side: usize| {
            plants[side].reads == Reads::GoOn
                && has_stray_read(&self.simulators[side], &self.pair.own(side, &stimulus), scans, self.budget)
        };
        if strays(OLD) || strays(NEW) {
            witness.add_need(Need::StrayRead);
        }
        let replays = [OLD, NEW].map(|side| Replay {
            controller: plants[side].program.controller,
            file_order: plants[side].program.file_order,
            stimulus: named(&self.pair.own(side, &stimulus), &plants[side].inputs),
            scans,
        });
        let (parted, idle_steps) = self.clues(&stimulus, scans);
        Some(Difference {
            witness,
            side,
            values,
            replays,
            suspects: Vec::new(),
            parted,
            idle_steps,
            triggers: None,
        })
    }

    /// The output in each version, and then the inputs.
    fn joint_trace(&self, [old, new]: [Option<Trace>; 2], scans: u64) -> Option<Trace> {
        let (mut traces, mut waves) = ([old?, new?], Vec::new());
        for (trace, side) in traces.iter_mut().zip(SIDES).filter(|_| self.output.is_some()) {
            let wave = trace.waves.remove(0);
            waves.push(crate::simulate::Wave {
                name: format!("{side}.{}", wave.name),
                is_input: false,
                ..wave
            });
        }
        let tick = traces[NEW].tick;
        waves.extend(traces.into_iter().rev().flat_map(|trace| trace.waves));
        waves.iter_mut().for_each(|wave| wave.changes.retain(|change| change.0 <= scans));
        Some(Trace { scans, tick, waves })
    }
}

/// Whether a run reads from outside an object.
pub(super) fn has_stray_read(simulator: &Simulator, stimulus: &Stimulus, scans: u64, budget: Budget) -> bool {
    let reads = simulator.watched(&|site| SiteClass::of(site.kind) == SiteClass::StrayRead);
    let mut machine = Machine::new(&simulator.code, &reads, budget.options.watchdog);
    let ending = machine.play(&simulator.wiring, stimulus, scans, &|| budget.is_over(), |_, _| {});
    matches!(ending, Ending::Halted(_, Halt::Failed(site)) if reads.contains(&site))
}
