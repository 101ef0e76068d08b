//! `stc suite`

use super::search::{self, Search};
use super::source::Reading;
use super::{Error, Status, interrupt, output, progress};
use clap::ValueHint;
use serde_json::{Value as Json, json};
use stc::project::Settings;
use stc::report::{File, Report, printable};
use stc::suite::summary::{Summary, report_folder};
use stc::suite::{self, Problem, Row, Shard, Task, record};
use stc::verify;
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::time::Instant;

#[derive(clap::Args)]
pub struct Args {
    /// The folder to search for benchmark.yml
    #[arg(value_name = "DIR", value_hint = ValueHint::DirPath)]
    folder: PathBuf,
    /// Tasks to run at a time [default: one to a core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Run only part I of N, counted from 1
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// List the tasks, and run nothing
    #[arg(long, conflicts_with_all = ["out", "junit"])]
    list: bool,
    /// Keep an index page, and each task's record, page and witnesses, in this folder
    #[arg(short, long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    out: Option<PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Print the results as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    reading: Reading,
    #[command(flatten)]
    search: Search,
}

/// The files to write for a task, and those of an earlier run to remove.
type Kept = std::io::Result<(Vec<File>, Vec<PathBuf>)>;

pub fn run(args: Args) -> Result<Status, Error> {
    let tasks = find(&args)?;
    if args.list {
        return list(&tasks, args.json);
    }
    let solver = args.search.solver()?;
    let start = Instant::now();
    let (rows, kept): (Vec<Row>, Vec<Kept>) = run_all(&args, tasks, &solver)?.into_iter().unzip();
    interrupt::obey()?;
    let (title, esbmc) = (args.folder.display().to_string(), solver.get().ok());
    let solver_version = esbmc.as_ref().map(|esbmc| esbmc.version());
    let summary = Summary { title, rows: &rows, time: start.elapsed(), solver_version };
    match args.json {
        true => output::print_json(&summary.json()),
        false => output::print(&summary.text(output::colours(&std::io::stdout()))),
    }?;
    write(&args, &summary, kept)?;
    status(&summary)
}

fn find(args: &Args) -> Result<Vec<Task>, Error> {
    let folder = args.folder.display();
    args.folder.metadata().map_err(|error| Error::Usage(format!("cannot read {folder}: {error}")))?;
    match (suite::find(&args.folder), args.shard) {
        (tasks, _) if tasks.is_empty() => {
            Err(Error::Usage(format!("there is no benchmark.yml under {folder}")))
        }
        (tasks, Some(shard)) => Ok(shard.select(tasks)),
        (tasks, None) => Ok(tasks),
    }
}

fn list(tasks: &[Task], as_json: bool) -> Result<Status, Error> {
    let entry = |task: &Task| {
        let question = task.question.as_ref();
        json!({
            "name": task.stem,
            "benchmark": task.benchmark,
            "variant": task.variant,
            "program": question.ok().map(|it| it.program.to_string_lossy()),
            "properties_file": question.ok().map(|it| it.properties.to_string_lossy()),
            "expected": question.ok().map(|it| it.expected),
            "error": question.err(),
        })
    };
    let line = |task: &Task| match &task.question {
        Ok(question) => format!("{}\n", question.program.display()),
        Err(problem) => format!("error: {problem}\n"),
    };
    match as_json {
        true => output::print_json(&json!({ "tasks": Json::from_iter(tasks.iter().map(entry)) })),
        false => output::print(&printable(&tasks.iter().map(line).collect::<String>())),
    }?;
    if tasks.iter().all(|task| task.question.is_ok()) { Ok(Status::Done) } else { Err(Error::Rejected) }
}

fn run_all(args: &Args, tasks: Vec<Task>, solver: &search::Solver) -> Result<Vec<(Row, Kept)>, Error> {
    let jobs = args.jobs.map_or_else(search::cores, NonZero::get);
    let find = || solver.get();
    let options = verify::Options { traces: args.out.is_some(), ..args.search.options(&find) };
    let bar = progress::bar(tasks.len());
    let tool = args.out.as_ref().map(|_| record::tool(solver.get().ok().as_deref()));
    let decide = |program: &Path, properties: &Path| {
        bar.set_message(printable(&program.to_string_lossy()).into_owned());
        let (paths, properties) = (vec![program.into()], Some(properties.into()));
        suite::decide(Settings { paths, properties, ..args.reading.settings() }, &options)
    };
    let keep = |task: &Task, result: &Result<Report, Problem>| {
        bar.inc(1);
        args.out
            .as_ref()
            .zip(tool.as_ref())
            .map_or(Ok(Default::default()), |(out, tool)| files(task, result, out, tool))
    };
    Ok(suite::run(tasks, jobs, &interrupt::is_requested, &decide, &keep)?)
}

fn files(task: &Task, result: &Result<Report, Problem>, out: &Path, tool: &Json) -> Kept {
    let Ok(question) = &task.question else { return Ok(Default::default()) };
    let command = super::command_line();
    let record = record::record(question, &[record::Run { label: "stc", tool, command, result }]);
    let mut files =
        vec![(out.join(format!("records/{}__viac.json", task.stem)), output::json_text(&record).into())];
    let Ok(report) = result else { return Ok((files, Vec::new())) };
    let folder = out.join(report_folder(&task.stem));
    files.extend(report.page_and_witnesses(&folder)?);
    Ok((files, report.absent_witnesses(&folder)))
}

fn write(args: &Args, summary: &Summary, kept: Vec<Kept>) -> Result<(), Error> {
    let (files, stale): (Vec<_>, Vec<_>) = kept.into_iter().collect::<Result<_, _>>()?;
    let mut files: Vec<File> = files.into_iter().flatten().collect();
    files.extend(args.junit.clone().map(|path| (path, summary.junit().into())));
    if let Some(out) = &args.out {
        let part = args.shard.map(|shard| format!("-{}of{}", shard.index, shard.count)).unwrap_or_default();
        files.push((out.join(format!("index{part}.html")), summary.html().into()));
        files.push((out.join(format!("results{part}.json")), output::json_text(&summary.json()).into()));
        files.push((out.join(format!("junit{part}.xml")), summary.junit().into()));
    }
    output::write_files(&files)?;
    output::remove_files(&stale.concat())
}

fn status(summary: &Summary) -> Result<Status, Error> {
    let problems = summary.rows.iter().filter_map(|row| row.verdict.as_ref().err());
    match problems.max_by_key(|problem| problem.is_environment) {
        _ if summary.count(suite::Status::Wrong) > 0 => Ok(Status::Found),
        Some(problem) => Err(problem.clone().into()),
        None if summary.count(suite::Status::Unknown) > 0 => Ok(Status::Unknown),
        None => Ok(Status::Done),
    }
}
