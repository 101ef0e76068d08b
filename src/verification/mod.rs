//! One verification of a project: gives the verifier what it needs, and gathers what the reports show.

pub mod cover;
mod library;

use crate::check;
use crate::import::plcopen;
use crate::ir::Program;
use crate::project::{Coverage, Extent, Project};
use crate::props::{Accepted, Spec};
use crate::report::{DIAGNOSTICS, Report, diagnostics};
use crate::solver::Solver;
use crate::source::Sources;
use crate::verify::{self, Condition, Error, Options, Outcome, Subject};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use stc_grammar::Diagnostic;
use stc_grammar::ast::{Body, Name, Pou, PouKind, Stmt, StmtKind, Unit};
use std::sync::Mutex;
use std::time::Instant;

/// Decides the properties of a program that [`Project::program`] lowered after [`Project::require_spec`].
/// A failure gives the project back, since a diagnostic points into it.
pub fn verify(
    mut project: Project,
    mut program: Program,
    options: &Options,
) -> Result<Report, Box<(Project, Error)>> {
    let start = Instant::now();
    let entries = project.library_entries();
    let outcome = if entries.is_empty() {
        decide(&mut project, &program, options, true)
    } else {
        // The report must not show the tasks of the tests, which did not run.
        program = project.empty_program().unwrap_or(program);
        library::decide_each(&mut project, &entries, options)
    };
    let mut outcome = match outcome {
        Ok(outcome) => outcome,
        Err(error) => return Err(Box::new((project, error))),
    };
    outcome.warnings.extend(unneeded_acceptances(&project.require_spec(), &outcome, &project.sources));
    outcome.warnings.extend(refuted_acceptances(&project.require_spec(), &outcome, &project.sources));
    outcome.warnings.extend(caveats(&project));
    let used_solver = outcome.properties.iter().any(|decision| decision.method.uses_solver());
    Ok(Report {
        solver_version: options.solver.filter(|_| used_solver).and_then(Solver::version),
        coverage: outcome.reached.as_ref().map(|reached| coverage(&project.unit, reached)),
        spec: project.require_spec(),
        time: start.elapsed(),
        watchdog: options.watchdog,
        baseline: None,
        project,
        program,
        outcome,
    })
}

/// The question of a report as one C file.
pub fn model_c(report: &Report) -> Result<String, Diagnostic> {
    // The plant that the budget had no room for must not be made now, without one.
    if report.outcome.reached.as_ref().is_none_or(|reached| report.outcome.lacks_places && reached.is_empty())
    {
        return Ok(verify::NO_QUERY.into());
    }
    Ok(verify::model_c(&verify::settled_plant(&report.program)?, &report.spec, &report.project.sources))
}

fn decide(
    project: &mut Project,
    program: &Program,
    options: &Options,
    seeks_latent_hangs: bool,
) -> Result<Outcome, Error> {
    let spec = &project.require_spec();
    let variants = &project.variants(program).map_err(Error::Input)?;
    let lowering = project.options(project.choice.controller(), Extent::Used);
    let (unit, sources) = (&project.unit, Mutex::new(&mut project.sources));
    let used: FxHashSet<&Name> =
        program.pous.iter().map(|it| &it.name).chain(program.routines.iter().map(|it| &it.name)).collect();
    let suspects = unit.pous().into_iter().filter(|(name, pou)| {
        (used.contains(name) || lowering.entry.is_none() && !is_library(pou))
            && seeks_latent_hangs
            && holds_loop(pou)
    });
    let loop_holders: Vec<String> = suspects.map(|(name, _)| name.to_string()).collect();
    let alone = |pou: &str| {
        let options = check::Options { entry: Some(pou.into()), ..lowering.clone() };
        check::check(unit, &options, *sources.lock().ok()?, &mut Vec::new())
    };
    let accepts =
        |condition: &Condition| sources.lock().is_ok_and(|sources| is_accepted(spec, condition, &sources));
    let subject = Subject { program, spec, variants, loop_holders: &loop_holders, alone: &alone };
    verify::verify(&subject, &Options { accepts: &accepts, ..*options })
}

/// Whether a property file lists a condition under `accept`.
pub fn is_accepted(spec: &Spec, condition: &Condition, sources: &Sources) -> bool {
    spec.accepted.iter().any(|entry| stands_for(entry, condition, sources))
}

fn stands_for(entry: &Accepted, condition: &Condition, sources: &Sources) -> bool {
    match (entry, condition) {
        (Accepted::Pou(name), Condition::Returns(pou)) => name.eq_ignore_ascii_case(pou),
        (Accepted::Place(place), &(Condition::InBounds(span) | Condition::Avoids(span, _))) => {
            let location = sources.locate(span);
            // A name that fits several files stands for none of them, unless it is the whole name of one.
            let fitting = || sources.files().filter(|(_, file)| place.is_in(&file.name)).map(|it| &it.1.name);
            location.line == place.line
                && place.is_in(&location.file)
                && (place.is_exactly_in(&location.file) || fitting().all_equal())
        }
        _ => false,
    }
}

/// A line that has moved would otherwise stay accepted unnoticed.
fn unneeded_acceptances(spec: &Spec, outcome: &Outcome, sources: &Sources) -> Vec<String> {
    let used = outcome.properties.iter().flat_map(|decision| &decision.premises.accepted);
    let unused = spec
        .accepted
        .iter()
        .filter(|entry| !used.clone().any(|condition| stands_for(entry, condition, sources)));
    unused.map(|entry| format!("`{}` is accepted, but no proof has that condition", name(entry))).collect()
}

/// A proof that accepts a line says nothing of the runs that fail there.
fn refuted_acceptances(spec: &Spec, outcome: &Outcome, sources: &Sources) -> Vec<String> {
    let used = outcome.properties.iter().flat_map(|decision| &decision.premises.accepted);
    let is_refuted = |condition: &&Condition| {
        let mut failures =
            outcome.places.iter().filter_map(|place| Some(place.witness.as_ref()?.failure.span));
        matches!(condition, Condition::InBounds(span) if failures.any(|it| it == *span))
    };
    let refuted: Vec<_> = used.filter(is_refuted).collect();
    let entries =
        spec.accepted.iter().filter(|entry| refuted.iter().any(|it| stands_for(entry, it, sources)));
    let warning = |entry| {
        format!("`{}` is accepted, but has a finding; no SAFE covers the runs that fail there", name(entry))
    };
    entries.map(warning).collect()
}

fn name(entry: &Accepted) -> String {
    match entry {
        Accepted::Pou(name) => name.clone(),
        Accepted::Place(place) => format!("{}:{}", place.file, place.line),
    }
}

fn is_library(pou: &Pou) -> bool {
    pou.library.is_some()
}

/// Whether a function or block has a loop or a label, in its body, an action or a method.
fn holds_loop(pou: &Pou) -> bool {
    let mut bodies = pou.bodies().chain(pou.methods.iter().map(|it| &it.body));
    matches!(pou.kind, PouKind::Function | PouKind::FunctionBlock)
        && bodies.any(|body| matches!(body, Body::St(body) if body.iter().any(loops)))
}

fn loops(stmt: &Stmt) -> bool {
    use StmtKind::{For, Label, Repeat, While};
    matches!(stmt.kind, For(_) | While { .. } | Repeat { .. } | Label(_)) || stmt.inner().any(loops)
}

/// `reached` names the POUs that the tasks reach. Interfaces and the POUs of libraries do not count.
fn coverage(unit: &Unit, reached: &[Name]) -> Coverage {
    let (reached, mut coverage): (FxHashSet<&Name>, _) = (reached.iter().collect(), Coverage::default());
    for (name, pou) in
        unit.pous().into_iter().filter(|(_, pou)| pou.kind != PouKind::Interface && !is_library(pou))
    {
        coverage.of += 1;
        if reached.contains(&name) {
            coverage.pous += 1;
        } else if pou.kind == PouKind::Program {
            coverage.idle_programs.push(name.to_string());
        } else {
            coverage.unused.push(name.to_string());
        }
    }
    coverage
}

/// The compiler's warnings that bear on what a verdict means.
pub fn caveats(project: &Project) -> impl Iterator<Item = String> {
    let codes = [
        &plcopen::codes::LOOSE_WIRE,
        &plcopen::codes::ORDER_BY_VERSION,
        &check::codes::UNSEEN_VISUALISATION,
        &crate::import::codes::EMPTY,
        &crate::import::codes::NO_MANAGER,
        &crate::import::codes::VARIANT,
    ];
    let caveats = project.diagnostics.iter().filter(move |diagnostic| codes.contains(&diagnostic.code));
    caveats.take(DIAGNOSTICS).map(|diagnostic| diagnostics::one_line(diagnostic, &project.sources))
}
