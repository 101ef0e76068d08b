//! Where nothing shows which target is meant, SAFE is said only of what holds on both.

use super::decide::decide_all;
use super::{Error, Outcome, Session, Subject, Verdict};
use crate::model::{Plant, instantiate};

pub(super) fn decide(subject: &Subject, session: Session) -> Result<Outcome, Error> {
    let plant = instantiate(subject.program).map_err(Error::Input)?;
    let other = subject.other_target.map(instantiate).transpose().map_err(Error::Input)?;
    let other = other.filter(|other| !behave_alike(&plant, other));
    let everything = vec![true; subject.spec.properties.len()];
    let first_share = if other.is_some() { session.share(2) } else { session };
    let mut outcome = decide_all(&plant, subject.spec, &everything, first_share)?;
    let open: Vec<bool> =
        outcome.properties.iter().map(|decision| decision.verdict != Verdict::Violation).collect();
    let Some(other) = other.filter(|_| open.contains(&true)) else { return Ok(outcome) };

    let second = decide_all(&other, subject.spec, &open, session)?;
    for (first, mut second) in outcome.properties.iter_mut().zip(second.properties) {
        if second.verdict > first.verdict {
            second.explanation = format!("on {}: {}", other.program.target.name(), second.explanation);
            *first = second;
        }
    }
    for warning in second.warnings {
        if !outcome.warnings.contains(&warning) {
            outcome.warnings.push(format!("on {}: {warning}", other.program.target.name()));
        }
    }
    Ok(outcome)
}

fn behave_alike(first: &Plant, second: &Plant) -> bool {
    let (a, b) = (&first.model, &second.model);
    let kinds = |plant: &Plant| plant.model.sites.iter().map(|site| site.kind).collect::<Vec<_>>();
    let values =
        |plant: &Plant| plant.model.vars.iter().map(|var| (var.ty(), var.init.clone())).collect::<Vec<_>>();
    a.body == b.body && a.ports == b.ports && kinds(first) == kinds(second) && values(first) == values(second)
}
