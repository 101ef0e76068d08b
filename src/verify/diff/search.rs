//! Giving the portfolio what is not plainly unchanged: outputs, and the hangs and faults of each version.

use super::region::is_stray_read;
use super::replay::Pair;
use super::unchanged::Unchanged;
use super::{Decision, Difference, NEW, OLD, Patience, Verdict, parting, trials};
use crate::model::{Model, Probe, Site, SiteId, SiteKind, Stmt, Term, rewrite};
use crate::plant::Reads;
use crate::verify::answer::{Answer, answer};
use crate::verify::goal::{SiteClass, TERMINATION};
use crate::verify::indexed::{Indexed, lock};
use crate::verify::question::{Question, Timeline};
use crate::verify::runner::{Cut, Runner};
use crate::verify::schedule::{ALL_ROUNDS, CHEAP_ROUNDS};
use crate::verify::witness::{Confirmed, Rejection, Replayer};
use crate::verify::{Budget, Method, triggers};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::{Arc, Mutex, OnceLock};

/// The outputs that are worked on together.
const BATCH: usize = 24;
/// The property whose sites check each of the nearest outputs once more, so that one search can look for any difference.
const ANY: usize = usize::MAX;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Goal {
    Output(usize),
    /// This version faults in a scan that the other finishes.
    Faults(usize),
    Hangs(usize),
}

impl Goal {
    fn output(self) -> Option<usize> {
        if let Self::Output(output) = self { Some(output) } else { None }
    }

    fn classes(self) -> Vec<SiteClass> {
        match self {
            Self::Output(output) => vec![SiteClass::Property(output)],
            Self::Faults(_) => TERMINATION.iter().copied().filter(|&it| it != SiteClass::Loop).collect(),
            Self::Hangs(_) => vec![SiteClass::Loop],
        }
    }

    /// The index of the model that it is asked on.
    fn model(self) -> usize {
        if let Self::Faults(side) | Self::Hangs(side) = self { side } else { 2 }
    }

    /// The product counts the passes of both versions together, and a search drops a run that trips the watchdog. So
    /// unless that is what it looks for, each version must have a whole watchdog.
    fn budget(self, mut budget: Budget) -> Budget {
        if !matches!(self, Self::Hangs(_)) {
            budget.options.watchdog = budget.options.watchdog.saturating_mul(2);
        }
        budget
    }
}

pub(super) struct Search<'a> {
    pub pair: &'a Pair<'a>,
    pub unchanged: &'a Unchanged,
    /// The sites at which each version may stop although the other does not.
    pub own_sites: &'a [FxHashSet<SiteId>; 2],
    pub patience: &'a Patience,
}

/// The work on the goals of one search.
struct Passes<'a, 'p, 'm, 'r> {
    search: &'a Search<'p>,
    /// The outputs whose logic differs, nearest first.
    changed: &'a [usize],
    index: &'a dyn Fn(Goal) -> &'a Indexed<'m>,
    replayer: &'a Replayer<'r>,
    /// By output, or `None` for a hang or a fault.
    found: &'a Mutex<FxHashMap<Option<usize>, Difference>>,
    answers: FxHashMap<Goal, Answer>,
}

impl Passes<'_, '_, '_, '_> {
    fn is_open(&self, goal: &Goal) -> bool {
        self.answers.get(goal).is_none_or(|it| matches!(it, Answer::Open { .. }))
            && !lock(self.found).contains_key(&goal.output())
    }

    /// Gives some rounds to each goal that is open.
    fn try_each(&mut self, goals: &[Goal], rounds: u32, budget: Budget) {
        let open = goals.iter().copied().filter(|it| self.is_open(it)).collect_vec();
        // In a large plant the nearest output goes first by itself, since one difference settles the verdict.
        let is_alone = |goal: &Goal| {
            rounds == CHEAP_ROUNDS
                && self.changed.len() > BATCH
                && goal.output() == self.changed.first().copied()
        };
        let groups = open.chunk_by(|a, b| a.output().and(b.output()).is_some() && !is_alone(a));
        let batches = groups.flat_map(|goals| goals.chunks(BATCH)).collect_vec();
        for (done, batch) in batches.iter().enumerate().take_while(|_| !budget.is_over()) {
            let classes = batch.iter().map(|goal| goal.classes()).collect_vec();
            let is_quick = rounds == CHEAP_ROUNDS && batch[0].output().is_some();
            let share = budget.share(if is_quick { 1 } else { (batches.len() - done).min(4) as u32 });
            let answers =
                answer((self.index)(batch[0]), &classes, self.replayer, rounds, batch[0].budget(share));
            self.answers.extend(batch.iter().copied().zip(answers));
        }
    }

    /// Outputs mostly share their state, so a long search for a first difference is made once for the nearest of them.
    /// That is worth it if at least `fewest` are open.
    fn try_together(&mut self, fewest: usize, search: impl FnOnce(&Self, Goal) -> Option<Answer>) {
        let open = self.changed.iter().take(BATCH).map(|&at| Goal::Output(at)).filter(|it| self.is_open(it));
        let open = open.collect_vec();
        if open.len() >= fewest
            && lock(self.found).is_empty()
            && let Some(joint) = search(self, Goal::Output(ANY))
        {
            let is_settled = |goal: &Goal| {
                matches!(joint, Answer::Proved(_)) || lock(self.found).contains_key(&goal.output())
            };
            self.answers.extend(open.into_iter().filter(is_settled).map(|goal| (goal, joint.clone())));
        }
    }

    fn run(&mut self, goals: &[Goal], budget: Budget) {
        self.try_each(goals, CHEAP_ROUNDS, budget);
        self.try_together(1, |passes, any| {
            let Search { pair, unchanged, .. } = passes.search;
            let (index, budget) = ((passes.index)(any), any.budget(budget.share(2)));
            parting::search(pair, unchanged, index, any.classes()[0], passes.replayer, budget)
        });
        self.try_each(goals, CHEAP_ROUNDS + 2, budget);
        self.try_together(2, |passes, any| {
            answer(
                (passes.index)(any),
                &[any.classes()],
                passes.replayer,
                ALL_ROUNDS,
                any.budget(budget.share(2)),
            )
            .pop()
        });
        self.try_each(goals, ALL_ROUNDS, budget);
    }
}

impl Search<'_> {
    fn has_own_loop(&self, side: usize) -> bool {
        self.own_sites[side].iter().any(|&site| self.pair.product.model.sites[site].kind == SiteKind::Loop)
    }

    /// Fills in the decisions that are `wanted`. The last one is for termination.
    pub fn decide(&self, decisions: &mut [Decision], wanted: &[bool], budget: Budget) {
        let last = decisions.len() - 1;
        let sides = [NEW, OLD].into_iter().filter(|&side| wanted[last] && !self.own_sites[side].is_empty());
        let stops = sides.flat_map(|side| {
            self.has_own_loop(side).then_some(Goal::Hangs(side)).into_iter().chain([Goal::Faults(side)])
        });
        let stops = stops.collect_vec();
        let changed = (0..last).filter(|&at| wanted[at] && !self.unchanged.has_output(at));
        let changed = changed.sorted_by_key(|&at| self.unchanged.rank(at)).collect_vec();
        let goals = stops.iter().copied().chain(changed.iter().copied().map(Goal::Output)).collect_vec();
        tracing::info!(outputs = last, changed = changed.len(), "compared the logic of each output");

        let models: [OnceLock<Model>; 3] = Default::default();
        let indices: [OnceLock<Indexed>; 3] = Default::default();
        let index = |goal: Goal| {
            let make = || match goal {
                Goal::Faults(side) | Goal::Hangs(side) => self.with_stops(side),
                Goal::Output(_) => self.with_checks(&changed),
            };
            indices[goal.model()].get_or_init(|| Indexed::new(models[goal.model()].get_or_init(make)))
        };
        let (found, watchdog) = (Mutex::new(FxHashMap::default()), budget.options.watchdog);
        let confirm = |question: &Question, timeline: &Timeline, mut budget: Budget| {
            let output = match question.model.sites[question.sites[0]].kind {
                SiteKind::Property(ANY) => {
                    Some(first_to_differ(question, timeline).ok_or(Rejection::NotReproduced)?)
                }
                SiteKind::Property(output) => Some(output),
                _ => None,
            };
            budget.options.watchdog = watchdog;
            let (confirmed, difference) = self.pair.confirm(output, question, timeline, budget)?;
            lock(&found).entry(output).or_insert(difference);
            self.patience.note_difference();
            Ok(confirmed)
        };
        let mut replayer = Replayer::new(self.pair.plants[OLD]);
        replayer.delegate = Some(&confirm);

        let is_cancelled = || (budget.options.cancelled)() || self.patience.has_run_out(self.pair.product);
        let mut hasty = budget;
        hasty.options.cancelled = &is_cancelled;
        let trials::Tried { found: tried, doubtful } =
            trials::search(self.pair, &changed, !stops.is_empty(), hasty.share(4));
        for (output, difference) in &tried {
            lock(&found).insert(*output, difference.clone());
            self.patience.note_difference();
        }
        let answers = FxHashMap::default();
        let mut passes = Passes {
            search: self,
            changed: &changed,
            index: &index,
            replayer: &replayer,
            found: &found,
            answers,
        };
        passes.run(&goals, hasty);
        let mut answers = passes.answers;

        decisions.iter_mut().zip(wanted).filter(|it| *it.1).for_each(|it| it.0.settle_as_unchanged());
        for goal in goals {
            let mut decision = decisions[goal.output().unwrap_or(last)].clone();
            match answers.remove(&goal) {
                Some(Answer::Proved(proof)) => {
                    decision.settle(Verdict::Equivalent, proof.method, proof.explanation)
                }
                Some(Answer::Refuted(confirmed, how))
                    if let Some(mut difference) = { lock(&found).get(&goal.output()).cloned() } =>
                {
                    difference.triggers = budget
                        .options
                        .all_triggers
                        .then(|| self.triggers(index(goal), goal, &confirmed, &replayer, budget));
                    // The other version may stop on further inputs.
                    let is_one_sided =
                        goal.output().is_some() || self.own_sites.iter().any(FxHashSet::is_empty);
                    difference.triggers.iter_mut().for_each(|it| it.complete &= is_one_sided);
                    self.settle_as_different(&mut decision, goal, difference, how.method, &how.explanation);
                }
                _ if let Some(difference) = tried.get(&goal.output()) => {
                    let how = "found by random simulation";
                    self.settle_as_different(
                        &mut decision,
                        goal,
                        difference.clone(),
                        Method::Simulation,
                        how,
                    );
                }
                _ if let Some(scan) = goal.output().and_then(|output| doubtful.get(&output)) => {
                    let reason =
                        format!("it differs after scan {scan} of a run, {}", crate::verify::random::IF_ZERO);
                    decision.settle(Verdict::Unknown, Method::None, reason)
                }
                _ if self.patience.has_run_out(self.pair.product) => {
                    decision.settle(Verdict::Unknown, Method::None, super::LEFT_OPEN)
                }
                Some(Answer::Open { reason, .. }) => decision.settle(Verdict::Unknown, Method::None, reason),
                _ => decision.settle(Verdict::Unknown, Method::None, budget.shortage()),
            }
            let known = &mut decisions[goal.output().unwrap_or(last)];
            if decision.verdict >= known.verdict && known.verdict != Verdict::Different {
                *known = decision;
            }
        }
    }

    fn settle_as_different(
        &self,
        decision: &mut Decision,
        goal: Goal,
        difference: Difference,
        method: Method,
        how: &str,
    ) {
        let suspects = self.unchanged.suspects(goal.output()).into_iter();
        let suspects = suspects.map(|var| self.pair.product.model.vars[var].name.to_string()).collect();
        decision.settle(Verdict::Different, method, how);
        decision.difference = Some(Box::new(Difference { suspects, ..difference }));
    }

    fn triggers(
        &self,
        index: &Indexed,
        goal: Goal,
        first: &Confirmed,
        replayer: &Replayer,
        budget: Budget,
    ) -> crate::verify::Triggers {
        let mut plant = self.pair.plants[NEW].clone();
        (plant.model, plant.inputs) = (index.model.clone(), self.pair.inputs.clone());
        let (classes, budget) = match goal {
            Goal::Output(_) => (goal.classes(), goal.budget(budget)),
            Goal::Faults(_) | Goal::Hangs(_) => (TERMINATION.to_vec(), budget),
        };
        triggers::list(&plant, index, &classes, first, replayer, budget.share(2))
    }

    /// The product with a check for each of some outputs, once both versions have run.
    fn with_checks(&self, outputs: &[usize]) -> Model {
        let product = self.pair.product;
        let (mut sites, mut checks) = (product.model.sites.to_vec(), Vec::new());
        for (rank, &at) in outputs.iter().enumerate() {
            let (output, holds) = (&self.pair.interface.outputs[at], self.pair.same(at));
            let site = Site {
                kind: SiteKind::Property(at),
                span: output.terminals[NEW].span,
                instance: "".into(),
                without_body: None,
            };
            let again = (rank < BATCH).then(|| Site { kind: SiteKind::Property(ANY), ..site.clone() });
            checks.extend(
                [site]
                    .into_iter()
                    .chain(again)
                    .map(|site| Stmt::Check(holds.clone(), SiteId::push(&mut sites, site))),
            );
        }
        Model {
            sites: Arc::new(sites),
            ..product.around(product.bodies.iter().flatten().cloned().chain(checks))
        }
    }

    /// The product in which only one version's own sites can fail. The other runs first, and where it stops at a site
    /// of its own, the run is left out.
    fn with_stops(&self, side: usize) -> Model {
        let (product, own_sites) = (self.pair.product, self.own_sites);
        let mut sites = product.model.sites.to_vec();
        // Loops share the watchdog, so a new one may make any other trip it.
        let has_own_loop = self.has_own_loop(side);
        let goes_on = self.pair.plants[side].reads == Reads::GoOn;
        for (id, site) in (0..).map(SiteId).zip(&mut sites) {
            let is_on_side = (id.0 >= product.numbers.first_site) == (side == NEW);
            match site.kind {
                _ if own_sites[side].contains(&id)
                    && site.without_body.is_none()
                    && !(goes_on && is_stray_read(&product.model, id)) => {}
                SiteKind::Loop if is_on_side && has_own_loop && site.without_body.is_none() => {}
                SiteKind::LibraryLoop => {}
                _ => site.kind = SiteKind::Probe(Probe::Added(id.index())),
            }
        }
        let is_excuse =
            |site: SiteId| own_sites[1 - side].contains(&site) && sites[site].without_body.is_none();
        let first = rewrite(&product.bodies[1 - side], &mut |stmt, out| {
            out.push(if matches!(stmt, Stmt::Stop(site) if is_excuse(site)) {
                Stmt::Assume(Term::bool(false))
            } else {
                stmt
            });
        });
        Model {
            sites: Arc::new(sites),
            ..product.around(first.into_iter().chain(product.bodies[side].iter().cloned()))
        }
    }
}

/// The output whose site of [`ANY`] a run fails at. The output's own site has the number before that.
fn first_to_differ(question: &Question, timeline: &Timeline) -> Option<usize> {
    let Err(Cut::Halted(halt)) = Runner::new(question).play(timeline, u64::MAX) else { return None };
    let own = SiteId(halt.site().filter(|&site| question.asks(site))?.0 - 1);
    if let SiteKind::Property(output) = question.model.sites[own].kind { Some(output) } else { None }
}
