//! One run of `stc cover` on a project: gives the verifier what it needs, and gathers what the reports show.

use super::{caveats, coverage, is_accepted};
use crate::ir::Program;
use crate::project::{Extent, Project};
use crate::props::Spec;
use crate::report::cover::CoverReport;
use crate::verify::{Condition, Error, Options, Subject, cover};
use std::sync::Arc;
use std::time::Instant;

/// The program with a probe in each arm, unless there are errors. Of a property file only the environment counts.
pub fn program(project: &mut Project) -> Option<Program> {
    let spec = project.spec.as_deref().cloned().unwrap_or_else(Spec::default_checks);
    project.spec = Some(Arc::new(Spec { properties: Vec::new(), ..spec }));
    project.settings.probes_branches = true;
    if let [only] = &project.library_entries()[..] {
        project.settings.entry = Some(only.clone());
    }
    project.program(Extent::Used)
}

/// Covers a program that [`program`] has made. A failure gives the project back, since a diagnostic points into it.
pub fn run(
    mut project: Project,
    program: Program,
    records_results: bool,
    options: &Options,
) -> Result<CoverReport, Box<(Project, Error)>> {
    let started = options.started.unwrap_or_else(Instant::now);
    match decide(&mut project, program, records_results, options) {
        Ok(mut outcome) => {
            outcome.warnings.extend(caveats(&project));
            let coverage = outcome.reached.as_ref().map(|reached| coverage(&project.unit, reached));
            Ok(CoverReport { project, outcome, coverage, time: started.elapsed() })
        }
        Err(error) => Err(Box::new((project, error))),
    }
}

fn decide(
    project: &mut Project,
    mut program: Program,
    records_results: bool,
    options: &Options,
) -> Result<cover::Outcome, Error> {
    let mut variants = project.variants(&program).map_err(Error::Input)?;
    let branches = cover::number(&mut program, &mut variants, &project.sources, &|file| project.is_own(file));
    let (spec, sources) =
        (&project.spec.clone().unwrap_or_else(|| Spec::default_checks().into()), &project.sources);
    let accepts = |condition: &Condition| is_accepted(spec, condition, sources);
    let subject =
        Subject { program: &program, spec, variants: &variants, loop_holders: &[], alone: &|_| None };
    cover::cover(&subject, &branches, records_results, &Options { accepts: &accepts, ..*options })
}
