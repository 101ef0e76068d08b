//! The reports of `stc cover`. This file has the words that they share.

mod html;
mod json;
mod suite;
mod text;

pub use suite::is_witness_name;

use super::story;
use crate::ir::ArmKind;
use crate::project::{Coverage, Project};
use crate::simulate::{Failure, FailureKind};
use crate::value::{counted, grouped};
use crate::verify::cover::{Answer, Branch, Dormancy, Outcome, Way};
use crate::verify::{Decision, Witness};
use itertools::Itertools;
use stc_grammar::Span;
use std::time::Duration;

pub struct CoverReport {
    pub project: Project,
    pub outcome: Outcome,
    pub coverage: Option<Coverage>,
    pub time: Duration,
}

/// In the order in which a report lists them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    Dormant,
    /// Of a comparison that needs one value of a byte. It is not counted among the branches.
    Rare,
    Unknown,
    Dead,
    Reached,
}

impl Status {
    const OF_BRANCHES: [Self; 4] = [Self::Dormant, Self::Unknown, Self::Dead, Self::Reached];

    fn name(self) -> &'static str {
        match self {
            Self::Dormant => "dormant",
            Self::Rare => "rare",
            Self::Unknown => "unknown",
            Self::Dead => "dead",
            Self::Reached => "reached",
        }
    }
}

/// A branch, with all that is known of it.
struct Entry<'a> {
    branch: &'a Branch,
    status: Status,
    way: Option<&'a Way>,
    decision: Option<&'a Decision>,
    /// The hang or fault that it leads to, with the run that shows it.
    stop: Option<(&'a Failure, &'a Witness)>,
}

impl CoverReport {
    pub fn is_decided(&self) -> bool {
        !self.outcome.branches.iter().any(|it| matches!(it.1, Answer::Unknown(_)))
    }

    /// Dormant branches first, and among those the ones that lead to a hang or a fault.
    fn entries(&self) -> Vec<Entry<'_>> {
        let branches = &self.outcome.branches;
        let innermost = |place: Span| {
            let around = branches.iter().map(|it| &it.0).filter(|it| it.holds(place));
            around.min_by_key(|it| it.span.range().len())
        };
        let stops = self.outcome.stops.iter().map(|it| (innermost(it.failure.span), it)).collect_vec();
        let entries = branches.iter().map(|(branch, answer)| {
            let (status, way, decision) = match answer {
                Answer::Reached(way) if way.dormancy.is_some() => (Status::Dormant, Some(&**way), None),
                Answer::Reached(way) => (Status::Reached, Some(&**way), None),
                Answer::Dead(decision) => (Status::Dead, None, Some(&**decision)),
                Answer::Unknown(decision) => (Status::Unknown, None, Some(&**decision)),
            };
            // An ordinary branch is not blamed for what happens later in its scan.
            let is_cause = |stop: &&Failure| status == Status::Dormant || branch.holds(stop.span);
            let own = way.and_then(|way| Some((way.stop.as_ref().filter(is_cause)?, &way.witness)));
            let inside = || stops.iter().find(|it| it.0 == Some(branch)).map(|it| (&it.1.failure, it.1));
            Entry { branch, status, way, decision, stop: own.or_else(inside) }
        });
        let rare = self.outcome.rare.iter().map(|(branch, way)| Entry {
            branch,
            status: if way.dormancy.is_some() { Status::Dormant } else { Status::Rare },
            way: Some(way),
            decision: None,
            stop: None,
        });
        entries.chain(rare).sorted_by_key(|it| (it.status, it.stop.is_none())).collect()
    }

    /// One run into each hang or fault that no dormant branch shows already.
    fn further_stops<'a>(&'a self, entries: &[Entry<'a>]) -> Vec<(&'a Failure, &'a Witness)> {
        let (dormant, others): (Vec<_>, Vec<_>) = entries.iter().partition(|it| it.status == Status::Dormant);
        let is_shown = |span| dormant.iter().filter_map(|it| it.stop).any(|stop| stop.0.span == span);
        let all = self
            .outcome
            .stops
            .iter()
            .map(|it| (&it.failure, it))
            .chain(others.iter().filter_map(|it| it.stop));
        all.filter(|stop| !is_shown(stop.0.span)).unique_by(|stop| stop.0.span).collect()
    }

    /// What there is to say of a branch after its headline.
    fn notes(&self, entry: &Entry) -> Vec<String> {
        let (sources, mut notes) = (&self.project.sources, Vec::new());
        if let Some(way) = entry.way {
            notes.extend(self.cause(&way.witness));
            let list = |verb: &str, names: &[String]| {
                (!names.is_empty()).then(|| format!("{verb} {}", story::listed(names.iter(), ", ")))
            };
            notes.extend(
                list("writes", &way.writes).into_iter().chain(list("can change the outputs", &way.outputs)),
            );
        }
        if let Some((failure, witness)) = entry.stop {
            let is_own = entry.way.is_some_and(|way| std::ptr::eq(&way.witness, witness));
            let lead = if is_own { "then".into() } else { format!("with {},", story::trigger(witness)) };
            let ending = story::stop(failure, witness.scans, witness.tick);
            notes.push(format!(
                "{lead} {ending}, at {}: {}",
                sources.locate(failure.span),
                story::label(failure)
            ));
        }
        if let Some(decision) = entry.decision {
            notes.push(decision.explanation.clone());
            notes.extend(story::conditions(decision, sources));
            notes.extend(story::premises(&decision.premises, sources));
        }
        notes
    }

    fn cause(&self, witness: &Witness) -> impl Iterator<Item = String> {
        let others = [story::needs(witness), story::controller(witness, &self.project.choice)];
        [format!("trigger: {}", story::trigger(witness))].into_iter().chain(others.into_iter().flatten())
    }
}

impl Entry<'_> {
    fn headline(&self) -> String {
        let what = match self.branch.kind {
            ArmKind::Then => "this arm runs",
            ArmKind::Case => "this case is chosen",
            ArmKind::Else => "this ELSE runs",
            ArmKind::MissingElse => "no arm is taken",
            ArmKind::Loop => "this loop makes a pass",
            ArmKind::Catch => "this handler runs",
            ArmKind::Transition => "this transition fires",
            ArmKind::Conditional => "this takes effect",
            ArmKind::Coil => "this coil is on",
            ArmKind::ComparisonHolds => "a comparison here is TRUE",
            ArmKind::ComparisonFails => "a comparison here is FALSE",
        };
        let Some(Way { witness, dormancy, byte, .. }) = self.way else {
            let verdict = if self.status == Status::Dead {
                "there is no run in which"
            } else {
                "it is undecided whether"
            };
            return format!("{verdict} {what}");
        };
        let moment = story::moment(witness.scans, witness.tick);
        let exact = match dormancy {
            Some(Dormancy::Exact(values)) => &values[..],
            Some(Dormancy::Moment(name, value)) => {
                return format!("{what} in {moment}, just when {name} = {value}");
            }
            None if self.status == Status::Rare => byte.as_slice(),
            _ => return format!("{what} in {moment}"),
        };
        let values = exact.iter().map(|(name, value)| format!("{name} = {value}"));
        format!("{what} in {moment}, given exactly {}", story::listed(values, ", "))
    }
}

fn stop_word(failure: &Failure) -> &'static str {
    if matches!(failure.kind, FailureKind::Fault(_)) { "FAULT" } else { "HANG" }
}

fn count(entries: &[Entry], status: Status) -> usize {
    entries.iter().filter(|entry| entry.status == status).count()
}

/// `12 branches: 1 dormant, 2 dead, 9 reached`
fn tally(entries: &[Entry]) -> String {
    let counts = Status::OF_BRANCHES.map(|status| (count(entries, status) as u64, status.name()));
    let parts =
        counts.iter().filter(|it| it.0 > 0).map(|it| format!("{} {}", grouped(it.0), it.1)).join(", ");
    match counts.iter().map(|it| it.0).sum() {
        0 => "no branches".into(),
        1 => format!("{}: {parts}", counted(1, "branch")),
        all => format!("{} branches: {parts}", grouped(all)),
    }
}
