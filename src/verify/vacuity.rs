//! Signs that a property is SAFE only because the program never does what it is about.

use super::decide::{Answer, answer};
use super::goal::Class;
use super::schedule::CHEAP_ROUNDS;
use super::witness::Replayer;
use super::{Engine, Session};
use crate::ir::Scalar;
use crate::model::ranges::{Precision, analyse};
use crate::model::{Model, Plant, SiteKind, Source, Stmt, Traits, as_var, cone, reads, slice, walk, written};
use crate::props::{Kind, Spec};
use itertools::Itertools;

/// The effort spent on showing that a Boolean is constant.
const FUEL: u64 = 100_000;

pub(super) fn warnings(
    plant: &Plant,
    spec: &Spec,
    safe: &[usize],
    replayer: &Replayer,
    mut session: Session,
) -> Vec<String> {
    session.options.engine = Engine::Auto;
    let mut warnings = Vec::new();
    for &index in safe {
        let property = &spec.properties[index];
        if Class::breaking(index, &property.kind) != [Class::Property(index)] {
            continue;
        }
        if session.is_over() {
            warnings.push(format!("the time ran out before {} was tried for vacuity", property.id));
            break;
        }
        let mut reasons = never_written(plant, index);
        reasons.extend(constant_booleans(plant, index, session));
        let lasting = Class::Property(spec.properties.len() + index);
        if matches!(property.kind, Kind::Response(_))
            && matches!(
                answer(&plant.model, &[vec![lasting]], replayer, CHEAP_ROUNDS, session)[0],
                Answer::Proved(_)
            )
        {
            reasons.push("its trigger never lasts long enough to need the response".into());
        }
        warnings
            .extend(reasons.into_iter().map(|reason| format!("{} may be vacuous: {reason}", property.id)));
    }
    warnings
}

/// An assumption that no input can satisfy once it is false drops the rest of the run.
pub(super) fn assumption_about_state(model: &Model) -> Option<String> {
    let sliced = slice(model, &|_| false);
    let mut from_input = vec![false; sliced.vars.len()];
    sliced.ports.iter().for_each(|port| from_input[port.var.index()] = true);
    let mut about_state = false;
    walk(&sliced.body, &mut |stmt| {
        let mut reads_input = false;
        stmt.terms().for_each(|term| reads(term, &mut |cell| reads_input |= from_input[cell.var.index()]));
        stmt.target().into_iter().for_each(|cell| from_input[cell.var.index()] |= reads_input);
        about_state |= matches!(stmt, Stmt::Assume(holds) if holds.as_const().is_none()) && !reads_input;
    });
    about_state.then(|| "an assumption names no input, so a SAFE says nothing of a run from the scan in which the program makes it false".into())
}

fn never_written(plant: &Plant, property: usize) -> Vec<String> {
    let model = &plant.model;
    let mut unset = cone(model, &|site| model.sites[site].kind == SiteKind::Property(property));
    written(&model.body)
        .into_iter()
        .chain(model.ports.iter().map(|port| port.var))
        .for_each(|var| unset.remove(var.index()));
    if unset.ones().all(|var| model.vars[var].hidden || model.vars[var].init != [0]) {
        return Vec::new();
    }
    let is_unset =
        |term: &_| as_var(term).is_some_and(|var| unset.contains(var.index()) && model.vars[var].init == [0]);
    let names = plant.undeclared_values().into_iter().filter(|(_, term)| is_unset(term));
    names
        .map(|(name, _)| format!("it depends on `{name}`, which is never written and has no declared value"))
        .collect()
}

fn constant_booleans(plant: &Plant, property: usize, session: Session) -> Vec<String> {
    let named = plant.program.monitor.named.get(property).into_iter().flatten();
    let signals = named
        .filter(|place| plant.program.scalar(place.ty) == Some(Scalar::Bool))
        .flat_map(|place| plant.signals_at(place));
    let mut model = plant.model.clone();
    let first = model.sites.len() as u32;
    let mut claims = Vec::new();
    for signal in signals.unique_by(|signal| signal.name.clone()) {
        let Source::Scalar(_, term) = signal.source else { continue };
        for (holds, value) in [(term.clone(), "TRUE"), (term.negate(), "FALSE")] {
            let site = model.add_site();
            model.body.push(Stmt::Check(holds, site));
            claims.push((site, format!("`{}` is {value} after every scan", signal.name)));
        }
    }
    if claims.is_empty() {
        return Vec::new();
    }
    let model = slice(&model, &|site| site.0 >= first);
    let analysis = analyse(&model, &Traits::of(&model), Precision::PLAIN, FUEL, &|| session.is_over());
    claims.retain(|(site, _)| {
        analysis.as_ref().is_some_and(|analysis| !analysis.findings.failing.contains(site))
    });
    claims.into_iter().map(|(_, claim)| claim).collect()
}
