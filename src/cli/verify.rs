//! `stc verify`

use super::search::Search;
use super::source::{self, Source};
use super::{Error, Status, interrupt, output, progress};
use clap::ValueHint;
use stc::ir::Program;
use stc::project::{Extent, Project};
use stc::report::{Report, json, printable, sarif, text};
use stc::verify;
use std::path::PathBuf;

#[derive(clap::Args)]
pub struct Args {
    /// The property file [default: check termination, div_zero and array_bounds]
    #[arg(long, value_name = "FILE")]
    props: Option<PathBuf>,
    /// List every condition on the inputs that breaks a property
    #[arg(long)]
    all_triggers: bool,
    /// Keep the reports, model.c and the witnesses in this folder
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Write the report as SARIF, for code scanning
    #[arg(long, value_name = "FILE")]
    sarif: Option<PathBuf>,
    /// Write the report as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    source: Source,
    #[command(flatten)]
    search: Search,
}

pub fn run(args: Args) -> Result<Status, Error> {
    let mut project = args.source.load(args.props.clone());
    project.require_spec();
    let program = project.program(Extent::Used);
    let program = args.source.review(&project, program)?;
    let report = decide(&args, project, program)?;
    interrupt::obey()?;
    match args.json {
        true => output::print_json(&json::report(&report)),
        false => output::print(&text::report(&report, output::colours(&std::io::stdout()))),
    }?;
    keep(&args, &report)?;
    let status = report.outcome.verdict().into();
    super::abandon(report);
    Ok(status)
}

fn decide(args: &Args, project: Project, program: Program) -> Result<Report, Error> {
    let solver = args.search.solver()?;
    let (line, find) = (progress::line(), || solver.get());
    let options = verify::Options {
        all_triggers: args.all_triggers,
        traces: !args.json || args.out.is_some(),
        progress: &|message| line.set_message(printable(message).into_owned()),
        ..args.search.options(&find)
    };
    let report = Report::make(project, program, &options);
    line.finish_and_clear();
    report.map_err(|failure| match *failure {
        (project, verify::Error::Input(error)) => source::reject(&project, error),
        (_, verify::Error::Solver(error)) => error.into(),
    })
}

fn keep(args: &Args, report: &Report) -> Result<(), Error> {
    let as_sarif = || output::json_text(&sarif::report(report)).into_bytes();
    let mut files = Vec::new();
    files.extend(args.sarif.clone().map(|path| (path, as_sarif())));
    files.extend(args.junit.clone().map(|path| (path, report.junit().into_bytes())));
    if let Some(folder) = &args.out {
        let mut kept = report.page_and_witnesses(folder)?;
        kept.push((folder.join("report.json"), output::json_text(&json::report(report)).into_bytes()));
        kept.push((folder.join("report.sarif"), as_sarif()));
        kept.push((folder.join("junit.xml"), report.junit().into_bytes()));
        let model = report.model_c().map_err(|error| source::reject(&report.project, error))?;
        kept.push((folder.join("model.c"), model.into_bytes()));
        files.extend(kept);
    }
    output::spare(&report.project, files.iter().map(|file| file.0.as_path()))?;
    output::write_files(&files)?;
    args.out.iter().try_for_each(|folder| output::remove_files(&report.absent_witnesses(folder)))
}
