//! A full disk, a folder that cannot be made, and Ctrl-C in the middle of long work.

use crate::support::{Project, run};
use std::io::{BufRead, BufReader};
use std::process::Stdio;

const SAFE: &str = "PROGRAM p VAR_INPUT a : BOOL; END_VAR VAR q : BOOL; END_VAR q := a; END_PROGRAM";

#[test]
fn a_result_that_cannot_be_kept_is_no_success() {
    let project = Project::new(&[("a.st", SAFE)]);
    for line in [
        "verify a.st --sarif /dev/full",
        "verify a.st --out a.st/out",
        "translate a.st -o a.st/c",
        "run a.st --scans 1 --trace /dev/full",
    ] {
        let message = project.stc(&line.split(' ').collect::<Vec<_>>()).exits(4).stderr;
        assert!(message.contains("cannot write"), "{line}: {message}");
    }
    let full = std::fs::File::create("/dev/full").expect("the device that is always full");
    run(project.stc_command(&["verify", "a.st"]).stdout(full)).exits(4);
}

#[test]
fn an_interrupt_ends_work_that_does_not_look_for_one() {
    // Inlining these calls ends in a refusal, but only after some seconds.
    let doubling = |n| format!("FUNCTION F{} : INT F{} := F{n}() + F{n}(); END_FUNCTION\n", n + 1, n + 1);
    let functions: String = (0..60).map(doubling).collect();
    let text = format!("FUNCTION F0 : INT F0 := 1; END_FUNCTION {functions} PROGRAM p F60(); END_PROGRAM");
    let project = Project::new(&[("a.st", &text)]);
    let mut stc = project.stc_command(&["verify", "a.st", "--out", "out"]);
    let mut stc = stc.stderr(Stdio::piped()).spawn().expect("stc starts");
    let mut lines = BufReader::new(stc.stderr.take().expect("a pipe")).lines().map_while(Result::ok);
    // The checker's note about the missing task comes just before that work.
    assert!(lines.next().is_some_and(|line| line.contains("N0702")));
    run(project.command("sh").args(["-c", &format!("kill -INT {}", stc.id())])).exits(0);
    let rest: String = lines.collect();
    assert!(matches!(stc.wait().expect("stc ends").code(), None | Some(130)));
    assert!(!rest.contains("E0902") && !project.path("out").exists(), "{rest}");
}
