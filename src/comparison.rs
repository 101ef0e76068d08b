//! One comparison of two projects: loads each with the part of the property file that speaks of it, and gathers what
//! the reports show.

mod libraries;
mod links;

use crate::ir::{Program, Variant};
use crate::project::{Extent, Project, Settings};
use crate::props::{self, Environment, Spec};
use crate::report::diff::Report;
use crate::verification::{caveats, is_accepted};
use crate::verify::diff::{self, Alike, NEW, OLD, SIDES, Version};
use crate::verify::{Condition, Options};
use crate::{check, workers};
use itertools::Itertools;
use stc_grammar::{Diagnostic, Span};
use std::sync::Arc;
use std::time::Instant;

/// One version, lowered.
pub struct Side {
    pub project: Project,
    /// `None` if the project has errors.
    pub program: Option<Program>,
    variants: Vec<Variant>,
    has_stubs: bool,
    /// The errors of those entries of the environment that name what this version lacks.
    foreign: Vec<Diagnostic>,
}

/// Look at the diagnostics of both next.
pub fn load(settings: [Settings; 2], jobs: usize) -> [Side; 2] {
    let mut sides = workers::map(jobs, settings, Side::load).into_iter();
    let mut sides = [(); 2].map(|()| sides.next().expect("there are two sides"));
    for side in [OLD, NEW] {
        // A version with no task of its own, such as a bare ladder, runs as often as the other.
        let [own, other] = [side, 1 - side].map(|it| sides[it].program.as_ref().map(|it| &it.configuration));
        if let Some((own, other)) = own.zip(other).filter(|(own, other)| !own.declared && other.declared)
            && own.tick != other.tick
            && sides[side].project.settings.cycle.is_none()
        {
            sides[side] =
                Side::load(Settings { cycle: Some(other.tick), ..sides[side].project.settings.clone() });
        }
    }
    let [old, new] = &mut sides;
    let is_foreign_to_old = |error: &&Diagnostic| {
        old.foreign.iter().any(|it| it.span.map(Span::range) == error.span.map(Span::range))
    };
    new.project.diagnostics.extend(new.foreign.iter().filter(is_foreign_to_old).cloned());
    sides
}

impl Side {
    fn load(settings: Settings) -> Self {
        let mut foreign = Vec::<Diagnostic>::new();
        loop {
            let mut project = Project::load(Settings { keeps_unknowns: true, ..settings.clone() });
            let mut spec = project.spec.as_deref().cloned().unwrap_or_else(Spec::default_checks);
            spec.properties = Spec::default_checks().properties;
            foreign
                .iter()
                .filter_map(|it| it.span)
                .for_each(|span| _ = leave_out(&mut spec.environment, span));
            project.spec = Some(Arc::new(spec.clone()));
            let program = project.program(Extent::Used);
            let unknown = project.diagnostics.iter().filter(|it| *it.code == props::codes::UNKNOWN_NAME);
            let known = foreign.len();
            foreign.extend(
                unknown
                    .filter(|it| it.span.is_some_and(|span| leave_out(&mut spec.environment, span)))
                    .cloned(),
            );
            if foreign.len() == known {
                let variants = program.as_ref().map(|program| project.variants(program)).transpose();
                let variants = variants
                    .map_err(|error| project.diagnostics.push(error))
                    .ok()
                    .flatten()
                    .unwrap_or_default();
                let has_stubs = project.diagnostics.iter().any(|it| *it.code == check::codes::STUBBED);
                return Self { project, program, variants, has_stubs, foreign };
            }
        }
    }

    /// Whether both are made of the same lines of code, read in the same way. Blanks around a line do not count.
    fn is_same_text(&self, other: &Self) -> bool {
        let [own, other] = [self, other].map(|Side { project, .. }| {
            let lines = project.files().flat_map(|(id, file)| {
                let role = (project.is_own(id), project.is_excluded(id));
                crate::source::lines(&file.text).map(move |line| (line.trim(), role))
            });
            let Settings { import, entry, cycle, stub_missing, without_en_eno, .. } = &project.settings;
            let reading =
                (&import.parse.defines, &import.plcopen, entry, cycle, stub_missing, without_en_eno);
            // A file that is not there may have changed.
            (!project.lacks_files).then(|| (lines.filter(|it| !it.0.is_empty()).collect_vec(), reading))
        });
        own.is_some() && own == other
    }
}

/// Removes the entry that holds a place in the property file. False if none does.
fn leave_out(environment: &mut Environment, place: Span) -> bool {
    let mut is_found = false;
    let mut keeps = |entry: Span| {
        let holds = entry.file == place.file && entry.start <= place.start && place.end <= entry.end;
        is_found |= holds;
        !holds
    };
    let Environment { inputs, writable, private, constants, patterns, assume, connections, .. } = environment;
    [inputs, writable, private, constants].into_iter().for_each(|list| list.retain(|it| keeps(it.span)));
    patterns.retain(|it| keeps(it.span));
    assume.retain(|it| keeps(it.0.span));
    connections.retain(|it| keeps(it.0.span) && keeps(it.1.span));
    is_found
}

/// Compares two sides that have no errors. A failure gives back the project that its diagnostic points into.
pub fn compare(sides: [Side; 2], options: &Options) -> Result<Report, Box<(Project, Diagnostic)>> {
    let started = options.started.unwrap_or_else(Instant::now);
    let specs = sides
        .each_ref()
        .map(|side| side.project.spec.clone().unwrap_or_else(|| Arc::new(Spec::default_checks())));
    let accepts = [OLD, NEW].map(|side| {
        let (spec, sources) = (&specs[side], &sides[side].project.sources);
        move |condition: &Condition| is_accepted(spec, condition, sources)
    });
    let versions = [OLD, NEW].map(|side| Version {
        program: sides[side].program.as_ref().expect("a side with no errors has a program"),
        variants: &sides[side].variants,
        spec: &specs[side],
        accepts: &accepts[side],
        has_stubs: sides[side].has_stubs,
        links: &sides[side].project.links,
    });
    let units = sides.each_ref().map(|side| &side.project.unit);
    let alike =
        Alike { text: sides[OLD].is_same_text(&sides[NEW]), libraries: libraries::are_missing_alike(units) };
    let mut outcome = match diff::compare(&versions, alike, options) {
        Ok(outcome) => outcome,
        Err((side, error)) => {
            let [old, new] = sides;
            return Err(Box::new((if side == OLD { old.project } else { new.project }, error)));
        }
    };
    let mut moves = links::moves(sides.each_ref().map(|side| &side.project));
    moves.retain(|it| !outcome.warnings.iter().any(|known| known.starts_with(it)));
    outcome.warnings.extend(moves);
    outcome.warnings.extend(libraries::version_changes(units));
    for (side, name) in sides.iter().zip(SIDES) {
        outcome.warnings.extend(caveats(&side.project));
        let left_out = |error: &Diagnostic| {
            format!("an entry of the environment does not apply to the {name} version: {}", error.message)
        };
        outcome.warnings.extend(side.foreign.iter().map(left_out));
    }
    let assumptions =
        specs.iter().flat_map(|it| &it.environment.assume).map(|it| it.1.clone()).unique().collect();
    let needs_properties =
        [OLD, NEW].map(|side| sides[side].foreign.is_empty() && !specs[side].environment.names_nothing());
    let projects = sides.map(|side| side.project);
    Ok(Report::new(projects, outcome, assumptions, needs_properties, options.watchdog, started))
}
