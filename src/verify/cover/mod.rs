//! `stc cover`: for each branch, a run that reaches it or a proof that none does.
//!
//! The work goes from cheap to dear. Random runs of the whole plant reach most branches, and the cheap rounds of the
//! portfolio most others. Every witness is replayed to see what else it passes. What is left is decided as assertions are.

mod branches;
mod comparisons;
mod dormancy;
mod effects;
mod explorer;
mod proofs;
mod runs;
mod trials;

pub use branches::{Branch, number};

use super::random::IF_ZERO;
use super::schedule::CHEAP_ROUNDS;
use super::{Budget, Decision, Error, Options, Shared, Subject, Witness};
use crate::ir::{ArmKind, Program, Variant};
use crate::plant::{Plant, Reads};
use crate::simulate::Failure;
use crate::value::Value;
use explorer::{Explorer, Ways};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use stc_grammar::ast::Name;

/// The rounds of the search for a run in which a comparison has its other value.
const COMPARISON_ROUNDS: u32 = CHEAP_ROUNDS + 1;

#[derive(Default)]
pub struct Outcome {
    /// The branches of the routines that the tasks call, in the order of the source.
    pub branches: Vec<(Branch, Answer)>,
    /// The comparisons that only a dormant run makes TRUE or FALSE, or only one value of a byte. Nothing is proved of the others.
    pub rare: Vec<(Branch, Way)>,
    /// A run into each hang or fault that a short search has found.
    pub stops: Vec<Witness>,
    /// The names of the user's POUs that the tasks reach. `None` if the budget ran out before there was a plant.
    pub reached: Option<Vec<Name>>,
    pub warnings: Vec<String>,
}

pub enum Answer {
    Reached(Box<Way>),
    Dead(Box<Decision>),
    Unknown(Box<Decision>),
}

/// The easiest run that was found to reach a branch.
#[derive(Clone)]
pub struct Way {
    pub witness: Witness,
    /// Why the branch is dormant, if it is.
    pub dormancy: Option<Dormancy>,
    /// For a test of equality that is not dormant: the one value of a byte that it needs.
    pub byte: Option<(String, Value)>,
    /// The hang or fault in which the last scan of the witness ends.
    pub stop: Option<Failure>,
    /// For a dormant branch: the variables that it writes, and the outputs that those can affect.
    pub writes: Vec<String>,
    pub outputs: Vec<String>,
    /// The outputs after the last scan, where they were asked for and every controller must agree on them.
    pub results: Vec<(String, Value)>,
}

#[derive(Clone, Debug)]
pub enum Dormancy {
    /// The witness takes over a minute or over 1,000 scans.
    Long,
    /// No value next to these will do.
    Exact(Vec<(String, Value)>),
    /// A counter or a timer must have just this value, which comes after many others.
    Moment(String, Value),
}

/// The programs of `subject` hold the probes that [`number`] gave to the `branches`, and its properties are ignored.
pub fn cover(
    subject: &Subject,
    branches: &[Branch],
    records_results: bool,
    options: &Options,
) -> Result<Outcome, Error> {
    super::require_program(subject.program).map_err(Error::Input)?;
    let shared = Shared::new(options);
    let budget = Budget::new(*options, &shared);
    let mut ways = Ways::new(branches.len());
    let mut outcome = Outcome::default();
    let plant = instantiate(subject.program, budget)?;
    let (comparisons, listed): (Vec<_>, Vec<_>) =
        listed(branches, plant.as_ref()).into_iter().partition(|&it| branches[it].kind.is_comparison());
    let explorer = plant.as_ref().map(|plant| Explorer::new(plant, branches));
    let mut doubtful = Default::default();
    if let Some(explorer) = &explorer {
        outcome.reached = Some(explorer.plant.reached_pous());
        doubtful = explorer.try_random_inputs(&mut ways, budget.share(2));
        outcome.stops = explorer.find_stops(&mut ways, budget.share(6));
        explorer.search(&listed, CHEAP_ROUNDS, &mut ways, budget.share(3));
    }

    let open = listed.iter().copied().filter(|&branch| ways.get(branch).is_none()).collect_vec();
    // Time is kept to judge the witnesses that this finds.
    let most =
        Budget { deadline: budget.deadline.min(budget.share(5).deadline + 3 * budget.left() / 5), ..budget };
    let (mut decisions, warnings) = proofs::decide(subject, branches, &open, most)?;
    outcome.warnings = warnings;
    let found = decisions.iter_mut().filter_map(|(&branch, it)| Some((branch, it.witness.take()?)));
    let mut found = found.sorted_by_key(|it| it.0).collect_vec();
    for (at, program) in programs(subject).enumerate() {
        let is_own = |it: &mut (usize, Witness)| {
            (it.1.controller, it.1.file_order) == (program.controller, program.file_order)
        };
        let own = found.extract_if(.., is_own).collect_vec();
        if let (0, Some(explorer)) = (at, &explorer) {
            own.into_iter()
                .for_each(|(branch, witness)| explorer.take(Some(branch), witness, &mut ways, budget));
            explorer.search(&comparisons, COMPARISON_ROUNDS, &mut ways, budget.share(3));
            explorer.finish(Vec::new(), &mut ways, records_results, budget);
        } else if !own.is_empty()
            && let Some(plant) = instantiate(program, budget)?
        {
            Explorer::new(&plant, branches).finish(own, &mut ways, false, budget);
        } else {
            found.extend(own);
        }
    }
    for (branch, witness) in found {
        ways.offer(branch, Way::new(witness));
    }
    for branch in listed {
        let answer = match (ways.take(branch), decisions.remove(&branch)) {
            (Some(way), _) => Answer::Reached(Box::new(way)),
            (None, Some(decision)) if decision.verdict == super::Verdict::Safe => {
                Answer::Dead(decision.into())
            }
            (None, decision) => {
                let mut decision = decision.unwrap_or_else(|| Decision::undecided(budget.shortage()));
                if let Some(scan) = doubtful.get(&branch) {
                    decision.explanation = format!("a run comes here in scan {scan}, {IF_ZERO}");
                }
                Answer::Unknown(decision.into())
            }
        };
        outcome.branches.push((branches[branch], answer));
    }
    outcome.warnings.splice(0..0, frozen_inputs(&outcome.branches));
    let dormant =
        outcome.branches.iter().filter(|it| matches!(&it.1, Answer::Reached(way) if way.dormancy.is_some()));
    let dormant = dormant.map(|it| it.0).collect_vec();
    let is_unseen = |branch: &Branch| !dormant.iter().any(|arm| arm.holds(branch.span));
    let compared = comparisons.into_iter().filter_map(|it| Some((branches[it], ways.take(it)?)));
    let compared = compared.filter(|(_, way)| way.dormancy.is_some() || way.byte.is_some());
    // A condition that is one comparison has no probes but those of its arms.
    let conditions = outcome.branches.iter().filter_map(|(branch, answer)| match answer {
        Answer::Reached(way) if way.byte.is_some() => {
            Some((Branch { kind: ArmKind::ComparisonHolds, ..*branch }, (**way).clone()))
        }
        _ => None,
    });
    outcome.rare =
        compared.chain(conditions).filter(|it| is_unseen(&it.0)).sorted_by_key(|it| it.0.span).collect();
    Ok(outcome)
}

/// A project that declares its sensors as plain variables seems to have much dead code.
fn frozen_inputs(branches: &[(Branch, Answer)]) -> Option<String> {
    let rests_on_constants =
        |answer: &Answer| matches!(answer, Answer::Dead(it) if !it.premises.constants.is_empty());
    let count = branches.iter().filter(|it| rests_on_constants(&it.1)).count();
    (count > 0).then(|| {
        format!(
            "the proofs for {count} of the dead branches take variables that nothing writes as constants; \
         if those are sensors or settings, list them under `environment.inputs` or `environment.writable`"
        )
    })
}

impl Budget<'_> {
    fn left(&self) -> std::time::Duration {
        self.deadline.saturating_duration_since(std::time::Instant::now())
    }
}

/// A controller goes on past a read from outside an object, so the branches after one can be reached.
fn instantiate<'p>(program: &'p Program, budget: Budget) -> Result<Option<Plant<'p>>, Error> {
    budget.instantiate(program, &Default::default(), Reads::GoOn).map_err(Error::Input)
}

fn programs<'a>(subject: &Subject<'a>) -> impl Iterator<Item = &'a Program> {
    let own =
        |variant: &'a Variant| if let Variant::Own(program) = variant { Some(&**program) } else { None };
    [subject.program].into_iter().chain(subject.variants.iter().filter_map(own))
}

/// The branches to report on. A routine that no task calls may still be run by the controller, as `FB_exit` is, so it is
/// left out and not called dead.
fn listed(branches: &[Branch], plant: Option<&Plant>) -> Vec<usize> {
    let called: Option<FxHashSet<_>> =
        plant.map(|plant| plant.called.iter().map(|&id| plant.program.routines[id].span).collect());
    let is_called = |branch: &Branch| called.as_ref().is_none_or(|called| called.contains(&branch.routine));
    branches.iter().positions(is_called).sorted_by_key(|&at| (branches[at].span, branches[at].kind)).collect()
}
