//! Verifies a library POU by POU, each as `--entry` would, and gives one outcome for them all.

use super::decide;
use crate::project::Project;
use crate::report::{diagnostics, story};
use crate::verify::{Decision, Error, Options, Outcome, Verdict};
use itertools::Itertools;
use stc_grammar::ast::Name;
use std::time::{Duration, Instant};

/// What is known of one POU.
struct Part<'e> {
    entry: &'e str,
    /// Or why there is none.
    outcome: Result<Outcome, String>,
    /// More time might decide more. It has had this much.
    wants_more_than: Option<Duration>,
}

/// The POUs share the time equally. What one leaves goes to the next, and then to those that ran out of it.
pub fn decide_each(project: &mut Project, entries: &[String], options: &Options) -> Result<Outcome, Error> {
    let start = options.started.unwrap_or_else(Instant::now);
    let untried = |entry| Part {
        entry,
        outcome: Err("no time was left".into()),
        wants_more_than: Some(Duration::ZERO),
    };
    let mut parts = entries.iter().map(|entry| untried(entry.as_str())).collect_vec();
    let mut goes_on = true;
    while std::mem::take(&mut goes_on) {
        let waiting = parts.iter_mut().filter(|part| part.wants_more_than.is_some()).collect_vec();
        for (left, part) in (1..=waiting.len() as u32).rev().zip(waiting) {
            let timeout = options.timeout.saturating_sub(start.elapsed()) / left;
            if (options.cancelled)() || part.wants_more_than.is_some_and(|had| timeout <= had * 2) {
                continue;
            }
            let (started, progress) =
                (Instant::now(), |text: &str| (options.progress)(&format!("{}: {text}", part.entry)));
            let own = Options { timeout, started: Some(started), progress: &progress, ..*options };
            let outcome = alone(project, part.entry, &own)?;
            let is_open =
                outcome.iter().flat_map(|it| &it.properties).any(|it| it.verdict == Verdict::Unknown);
            part.wants_more_than = (is_open && started.elapsed() >= timeout / 2).then_some(timeout);
            (part.outcome, goes_on) = (outcome, true);
        }
    }
    Ok(merge(project, parts))
}

/// A POU that stc cannot model does not stop the others.
fn alone(project: &mut Project, entry: &str, options: &Options) -> Result<Result<Outcome, String>, Error> {
    let _log = tracing::info_span!("alone", entry).entered();
    let outcome = project.with_entry(entry, |project, program| {
        decide(project, &program.map_err(Error::Input)?, options, false)
    });
    match outcome {
        Ok(mut outcome) => {
            let witnesses = outcome.properties.iter_mut().filter_map(|it| it.witness.as_mut());
            let witnesses = witnesses.chain(outcome.places.iter_mut().filter_map(|it| it.witness.as_mut()));
            witnesses.for_each(|witness| witness.entry = Some(entry.into()));
            Ok(Ok(outcome))
        }
        Err(Error::Input(error)) => Ok(Err(diagnostics::one_line(&error, &project.sources))),
        Err(error) => Err(error),
    }
}

fn merge(project: &mut Project, parts: Vec<Part>) -> Outcome {
    let properties =
        (0..project.require_spec().properties.len()).map(|at| merge_decisions(&parts, at)).collect();
    let assumptions = vec!["this is a library, so each POU is verified alone, as with --entry".into()];
    let mut all = Outcome { assumptions, ..Outcome::new(project.choice.controller(), properties) };
    all.lacks_places = parts.iter().any(|part| part.outcome.is_err());
    all.reached = reached_by(&parts);
    for Part { entry, outcome, .. } in parts {
        match outcome {
            Ok(mut outcome) => {
                all.take_places(&mut outcome);
                all.inputs.extend(outcome.inputs);
                all.assumptions.extend(outcome.assumptions);
                all.warnings.extend(outcome.warnings.iter().map(|warning| format!("{entry}: {warning}")));
            }
            Err(reason) => all.warnings.push(format!("{entry} is not verified: {reason}")),
        }
    }
    all.inputs = all.inputs.into_iter().unique_by(|input| input.name.clone()).collect();
    all.assumptions = all.assumptions.into_iter().unique().collect();
    all
}

/// The POUs that the parts reach, unless the time ran out before that was known of one.
fn reached_by(parts: &[Part]) -> Option<Vec<Name>> {
    let reached = |part: &Part| match &part.outcome {
        Ok(outcome) => outcome.reached.clone(),
        // A POU that stc cannot model runs nothing. One that still waits for time has not been tried.
        Err(_) => part.wants_more_than.is_none().then(Vec::new),
    };
    parts.iter().map(reached).collect::<Option<Vec<_>>>().map(|all| all.concat())
}

/// The gravest decision on a property, with the names of the POUs that are not SAFE.
fn merge_decisions(parts: &[Part], property: usize) -> Decision {
    let unverified = Decision::undecided("stc could not verify it");
    let decisions =
        parts.iter().map(|it| it.outcome.as_ref().map_or(&unverified, |it| &it.properties[property]));
    let decisions = decisions.collect_vec();
    let is_plain = |it: &Decision| it.witness.as_ref().is_some_and(|witness| witness.needs.is_empty());
    let gravest = decisions.iter().rev().max_by_key(|it| (it.verdict, is_plain(it), it.method.uses_solver()));
    let mut merged = (*gravest.unwrap_or(&&unverified)).clone();
    let with = |verdict| {
        let parts = parts.iter().zip(&decisions).filter(|(_, decision)| decision.verdict == verdict);
        parts.map(|(part, _)| part.entry).collect_vec()
    };
    let mut counts = vec![format!("proved in {} of {} POUs", with(Verdict::Safe).len(), parts.len())];
    for (verdict, word) in [(Verdict::Violation, "violated"), (Verdict::Unknown, "undecided")] {
        let names = with(verdict);
        counts
            .extend((!names.is_empty()).then(|| format!("{word} in {}", story::listed(names.iter(), ", "))));
    }
    counts.extend((merged.verdict == Verdict::Violation).then(|| merged.explanation.clone()));
    merged.explanation = counts.join("; ");
    merged.time = decisions.iter().map(|it| it.time).sum();
    merged.checked_scans = None;
    let is_conditional = decisions.iter().all(|it| it.verdict == Verdict::Safe || !it.conditions.is_empty());
    merged.conditions = decisions
        .iter()
        .flat_map(|it| &it.conditions)
        .filter(|_| is_conditional)
        .cloned()
        .sorted()
        .dedup()
        .collect();
    if merged.verdict == Verdict::Safe {
        let premises = || decisions.iter().map(|it| &it.premises);
        merged.invariant.clear();
        merged.premises.accepted = premises().flat_map(|it| &it.accepted).unique().cloned().collect();
        merged.premises.exact_cycle = premises().any(|it| it.exact_cycle);
        merged.premises.constants = premises().flat_map(|it| &it.constants).unique().cloned().collect();
        merged.premises.without_body = premises().flat_map(|it| &it.without_body).unique().cloned().collect();
    }
    merged
}
