//! The sentences that tell what happened. Every form of report words it the same way.

use crate::ir::{Job, Program, Role, TypeKind};
use crate::project::{Choice, Coverage};
use crate::simulate::{Change, Failure, FailureKind};
use crate::source::Sources;
use crate::value::{Value, counted, duration_in_words, grouped};
use crate::verify::{Condition, Decision, Latent, Need, Outcome, Premises, Triggers, Verdict, Witness};
use itertools::Itertools;

/// Items of a list that a sentence has room for.
const ITEMS: usize = 8;

pub fn verdict(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Safe => "SAFE",
        Verdict::Unknown => "UNKNOWN",
        Verdict::Violation => "VIOLATION",
    }
}

/// `1 violated, 2 proved`
pub fn tally(outcome: &Outcome) -> String {
    let words =
        [(Verdict::Violation, "violated"), (Verdict::Unknown, "undecided"), (Verdict::Safe, "proved")];
    let count = |verdict| outcome.properties.iter().filter(|it| it.verdict == verdict).count();
    let parts = words.into_iter().filter(|it| count(it.0) > 0).map(|it| format!("{} {}", count(it.0), it.1));
    let latent = (!outcome.latent.is_empty()).then(|| counted(outcome.latent.len() as u64, "latent hang"));
    parts.chain(latent).join(", ")
}

pub fn headline(decision: &Decision) -> String {
    match (decision.verdict, &decision.witness, decision.checked_scans) {
        (Verdict::Safe, Some(witness), _) => format!("reached in {}", moment(witness.scans, witness.tick)),
        (Verdict::Safe, None, _) => "holds in every scan, on any inputs".into(),
        (Verdict::Violation, Some(witness), _) => stop(&witness.failure, witness.scans, witness.tick),
        (Verdict::Violation, None, _) => "is never reached, on any inputs".into(),
        (Verdict::Unknown, ..) if !decision.conditions.is_empty() => "holds under conditions".into(),
        (Verdict::Unknown, _, Some(scans @ 1..)) => format!("undecided beyond {}", counted(scans, "scan")),
        (Verdict::Unknown, ..) => "undecided".into(),
    }
}

pub fn latent_headline(latent: &Latent) -> String {
    format!("{} hangs when taken alone, although today's wiring does not reach the loop", latent.pou)
}

/// `scan 500,001 (2 h 46 min 40 s) never finishes`
pub fn stop(failure: &Failure, scan: u64, tick: i64) -> String {
    let moment = moment(scan, tick);
    match failure.kind {
        FailureKind::Repeats(_) => format!("{moment} never finishes"),
        FailureKind::Watchdog(_) => format!("{moment} trips the watchdog"),
        FailureKind::Fault(fault) => format!("{moment} stops on {}", fault.describe()),
        FailureKind::Overflow => format!("{moment} overflows"),
        FailureKind::Unmodelled(_) => format!("{moment} cannot be simulated"),
        FailureKind::Property => format!("broken in {moment}"),
        FailureKind::DeadEnd => format!("after {moment} no inputs can make it true"),
    }
}

pub fn moment(scan: u64, tick: i64) -> String {
    match scan {
        0 => "the cold start".into(),
        1 => "scan 1".into(),
        _ => format!("scan {} ({})", grouped(scan), elapsed(scan - 1, tick)),
    }
}

pub fn elapsed(ticks: u64, tick: i64) -> String {
    duration_in_words(i128::from(ticks) * i128::from(tick))
}

/// What stands beside the failing statement.
pub fn label(failure: &Failure) -> String {
    let what = match failure.kind {
        FailureKind::Repeats(_) => "repeats for ever".into(),
        FailureKind::Watchdog(passes) => format!("still looping after {} passes", grouped(passes)),
        FailureKind::Fault(fault) => fault.describe().into(),
        FailureKind::Overflow => "the result does not fit".into(),
        FailureKind::Unmodelled(what) => format!("stc cannot follow {what}"),
        FailureKind::DeadEnd => "the run is stuck".into(),
        FailureKind::Property if failure.instance.is_empty() => "the scan ends".into(),
        FailureKind::Property => "reached".into(),
    };
    let values = listed(failure.values.iter().map(|(name, value)| format!("{name} = {value}")), ", ");
    let part = |lead: &str, text: &str| if text.is_empty() { String::new() } else { format!("{lead}{text}") };
    format!("{what}{}{}", part(" with ", &values), part(", in ", &failure.instance))
}

pub fn trigger(witness: &Witness) -> String {
    trigger_steps(witness).join("; ")
}

/// What sets a witness off: its inputs, and the timers that must run out.
pub fn trigger_steps(witness: &Witness) -> Vec<String> {
    let setting = |change: &Change<String, Value>| match &change.value {
        Some(value) => format!("{} = {value}", change.input),
        None => format!("{} left alone", change.input),
    };
    let steps = witness.stimulus.chunk_by(|a, b| a.scan == b.scan).collect_vec();
    let step = |changes: &&[Change<String, Value>]| {
        let settings = listed(changes.iter().map(setting), ", ");
        if witness.scans == 1 {
            settings
        } else {
            format!("from scan {}, {settings}", grouped(changes[0].scan))
        }
    };
    let mut told = match steps.len() {
        0 => vec![
            if witness.scans > 1 { "time alone" } else { "none is needed beyond the inputs' initial values" }
                .into(),
        ],
        1..=5 => steps.iter().map(step).collect(),
        count => {
            let between = counted(count as u64 - 4, "more step");
            vec![step(&steps[0]), step(&steps[1]), between, step(&steps[count - 2]), step(&steps[count - 1])]
        }
    };
    told.extend(witness.timers.iter().map(|(timer, preset, _)| format!("{timer} expires after {preset}")));
    told
}

/// What a witness needs besides ordinary inputs.
pub fn needs(witness: &Witness) -> Option<String> {
    let need = |need: &Need| match need {
        Need::OutsideWrite => {
            format!("a write from outside the program to {}", listed(witness.outside_writes.iter(), ", "))
        }
        Need::Restart => "a restart after a power failure".into(),
        Need::NonFinite => "a NaN or an infinity from outside".into(),
        Need::LateTask => "a less urgent task to finish late".into(),
        Need::StrayRead => "a controller that goes on past an earlier read from outside an object".into(),
        Need::MissingBody => "a POU with no body to do nothing and return zero".into(),
    };
    (!witness.needs.is_empty()).then(|| format!("needs {}", witness.needs.iter().map(need).join(", and ")))
}

/// The controller of a witness and the order of its drawings, where there is a choice.
pub fn controller(witness: &Witness, choice: &Choice) -> Option<String> {
    let safe = witness.safe_on.iter().map(|it| it.name()).join(" and ");
    let others = if safe.is_empty() { safe } else { format!("; it is SAFE on {safe}") };
    let order = if witness.file_order { ", with the drawings in file order" } else { "" };
    let is_notable = witness.controller != choice.controller() || !others.is_empty() || witness.file_order;
    is_notable.then(|| format!("on the controller {}{order}{others}", witness.controller.name()))
}

/// What a proof takes for granted.
pub fn premises(premises: &Premises, sources: &Sources) -> Option<String> {
    let Premises { constants, exact_cycle, without_body, outside_writes, accepted } = premises;
    let parts = [
        (!constants.is_empty())
            .then(|| format!("nothing outside writing {}", listed(constants.iter(), ", "))),
        exact_cycle.then(|| "an exact cycle time".into()),
        (!without_body.is_empty()).then(|| format!("a return from {}", listed(without_body.iter(), ", "))),
        (!outside_writes.is_empty())
            .then(|| format!("a way to write {} from outside", listed(outside_writes.iter(), ", "))),
        (!accepted.is_empty()).then(|| {
            format!("what is accepted: {}", listed(accepted.iter().map(|it| condition(it, sources)), ", "))
        }),
    ];
    Some(parts.into_iter().flatten().join("; "))
        .filter(|text| !text.is_empty())
        .map(|text| format!("rests on {text}"))
}

pub fn condition(condition: &Condition, sources: &Sources) -> String {
    match condition {
        &Condition::InBounds(span) => {
            let location = sources.locate(span);
            format!("{}:{} stays inside its object", location.file, location.line)
        }
        &Condition::Avoids(span, what) => {
            let location = sources.locate(span);
            format!("{}:{} never comes to {what}", location.file, location.line)
        }
        Condition::Returns(pou) => format!("{pou} returns and calls nothing back"),
    }
}

/// The most conditions that a report spells out as a list to paste.
const MOST_TO_ACCEPT: usize = 24;

/// What an UNKNOWN needs to be SAFE, if that is all that it needs.
pub fn conditions(decision: &Decision, sources: &Sources) -> Option<String> {
    let all = decision.conditions.iter().map(|it| condition(it, sources)).dedup().collect_vec();
    let entry = |condition: &Condition| match condition {
        &(Condition::InBounds(span) | Condition::Avoids(span, _)) => {
            format!("\"{}:{}\"", sources.locate(span).file.replace('\\', "/"), sources.locate(span).line)
        }
        Condition::Returns(pou) => pou.clone(),
    };
    let advice = match decision.conditions.iter().map(entry).dedup().collect_vec() {
        entries if entries.len() <= MOST_TO_ACCEPT => format!("to vouch for that, add to the property file: accept: [{}]", entries.join(", ")),
        _ => "to vouch for that, list those lines and POUs under `accept` in the property file; --json gives them all".into(),
    };
    (!all.is_empty()).then(|| format!("it holds provided that {}; {advice}", listed(all.iter(), ", and ")))
}

/// `3 of 5 POUs; no task runs Spare`
pub fn coverage(coverage: &Coverage) -> String {
    let idle = listed(coverage.idle_programs.iter(), ", ");
    let idle = if idle.is_empty() { idle } else { format!("; no task runs {idle}") };
    let unused = listed(coverage.unused.iter(), ", ");
    let unused = if unused.is_empty() { unused } else { format!("; nothing calls {unused}") };
    format!("{} of {}{idle}{unused}", grouped(coverage.pous as u64), counted(coverage.of as u64, "POU"))
}

/// How the verdict was reached.
pub fn method(decision: &Decision) -> String {
    match &decision.witness {
        Some(witness) => format!("{}; {}", decision.explanation, replayed(witness)),
        None => decision.explanation.clone(),
    }
}

pub fn replayed(witness: &Witness) -> String {
    match witness.scans {
        0 | 1 => "confirmed by replaying it".into(),
        scans => format!("confirmed by replaying all {} scans", grouped(scans)),
    }
}

pub fn completeness(triggers: &Triggers) -> &'static str {
    if triggers.complete { "the list is proved complete" } else { "there may be others" }
}

pub fn role(role: Role) -> &'static str {
    match role {
        Role::Free => "free",
        Role::Writable => "writable",
        Role::Constant => "constant",
        Role::State => "state",
        Role::Event => "event",
    }
}

/// The names of the inputs, under each role that has any.
pub fn inputs_by_role(outcome: &Outcome) -> impl Iterator<Item = (Role, Vec<&str>)> {
    let names =
        |role| outcome.inputs.iter().filter(|it| it.role == role).map(|it| it.name.as_str()).collect_vec();
    let roles = [Role::Free, Role::Writable, Role::Constant, Role::Event, Role::State];
    roles.into_iter().map(move |role| (role, names(role))).filter(|(_, names)| !names.is_empty())
}

/// One program instance in the schedule.
#[derive(serde::Serialize)]
pub struct Slot<'a> {
    pub instance: &'a str,
    pub program: &'a str,
    pub task: Option<&'a str>,
    pub priority: Option<u32>,
    /// `every 20 ms`
    pub runs: String,
}

/// In the order in which the instances run within a tick.
pub fn schedule(program: &Program) -> Vec<Slot<'_>> {
    let configuration = &program.configuration;
    let slot = |job: &Job| {
        let (instance, task) = (&program.globals[job.instance], job.task.map(|it| &configuration.tasks[it]));
        let every = |ticks| format!("every {}", elapsed(ticks, configuration.tick));
        let runs = match task.map_or((Some(1), None), |task| (task.period, task.single)) {
            (Some(ticks), None) => every(ticks),
            (Some(ticks), Some(_)) => format!("{} and on an event", every(ticks)),
            (None, Some(_)) => "on an event".into(),
            (None, None) => "never".into(),
        };
        let pou = match program.kind(instance.ty) {
            &TypeKind::Instance(pou) => &program.pous[pou].name,
            _ => &instance.name,
        };
        let (task, priority) = task.map(|task| (task.name.as_str(), task.priority)).unzip();
        Slot { instance: instance.name.as_str(), program: pou.as_str(), task, priority, runs }
    };
    configuration.jobs.iter().map(slot).collect()
}

/// The first few items, and the number of the rest.
pub fn listed(items: impl ExactSizeIterator<Item: std::fmt::Display>, separator: &str) -> String {
    let rest = items.len().saturating_sub(ITEMS);
    let shown = items.take(ITEMS).join(separator);
    if rest == 0 { shown } else { format!("{shown} and {} more", grouped(rest as u64)) }
}
