//! `stc diff`, as a user runs it. `tests/trust/equivalence.rs` tries it on mutants.

mod behaviour;
mod clients;
mod entries;
mod layouts;
mod libraries;
mod many_programs;
mod projects;
mod refactorings;
mod revisions;
mod sets;
#[path = "../support/solution.rs"]
#[expect(dead_code, reason = "these tests need no whole solution")]
mod solution;
#[path = "../support/mod.rs"]
mod support;
mod usage;

use serde_json::Value as Json;
use support::Project;

/// A program with some declarations and statements.
fn program(declarations: &str, body: &str) -> String {
    format!("PROGRAM Main\n{declarations}\n{body}\nEND_PROGRAM\n")
}

fn versions(old: &str, new: &str) -> Project {
    Project::new(&[("old.st", old), ("new.st", new)])
}

/// The report on two files, which must end with this exit status. Each witness is run on both with `stc run`.
#[track_caller]
fn compare(project: &Project, files: [&str; 2], flags: &[&str], status: i32) -> Json {
    let arguments = [&["diff", files[0], files[1], "--json", "--timeout", "300"], flags].concat();
    let report = project.stc(&arguments).exits(status).json();
    replay(project, files, &report);
    report
}

/// Plays each witness of a report on both versions.
#[track_caller]
fn replay(project: &Project, files: [&str; 2], report: &Json) {
    for output in
        report["outputs"].as_array().expect("a list").iter().filter(|it| it["verdict"] == "DIFFERENT")
    {
        let witness = &output["witness"];
        for ((side, name), file) in [("old", "old_name"), ("new", "name")].into_iter().zip(files) {
            let text = |json: &Json| json.as_str().expect("a text").to_owned();
            project.write("table.csv", text(&witness[side]["table"]));
            let run = project.stc(&[
                "run",
                file,
                "--inputs",
                "table.csv",
                "--json",
                "--target",
                &text(&witness[side]["target"]),
            ]);
            let run = run.exits((witness["stops_in"] == side).into()).json();
            if witness["stops_in"].is_null() {
                assert_eq!(run["values"][text(&output[name])], witness[side]["value"], "{output:#}");
                assert_ne!(witness["old"]["value"], witness["new"]["value"]);
            }
        }
    }
}

/// The report on `old.st` and `new.st` for TwinCAT, which must end with this exit status.
#[track_caller]
fn on_twincat(old: &str, new: &str, flags: &[&str], status: i32) -> Json {
    let arguments = ["diff", "old.st", "new.st", "--json", "--timeout", "300", "--target", "twincat"];
    versions(old, new).stc(&[&arguments, flags].concat()).exits(status).json()
}

/// The names of the outputs that have a verdict.
fn named<'a>(report: &'a Json, verdict: &str) -> Vec<&'a str> {
    let outputs = report["outputs"].as_array().expect("a list").iter();
    outputs.filter(|it| it["verdict"] == verdict).filter_map(|it| it["name"].as_str()).collect()
}

const FILES: [&str; 2] = ["old.st", "new.st"];
