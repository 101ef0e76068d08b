//! The benchmarks and the corpus. A program is EQUIVALENT to its own text as stc prints it, and differs from its bomb.

use crate::support::{self, Project, benchmarks};
use crate::{compare, replay};
use std::path::Path;

/// False if it is no valid program.
fn survives_printing(program: &Path) -> bool {
    let (project, program) = (Project::new(&[]), program.to_str().expect("a path in UTF-8"));
    let is_valid = project.stc(&["check", program]).status == Some(0);
    if is_valid {
        project.write("printed.st", project.stc(&["translate", program, "--emit", "st"]).exits(0).stdout);
        compare(&project, [program, "printed.st"], &[], 0);
    }
    is_valid
}

/// After a difference the other outputs get a share of the timeout, so a long one is the last resort.
#[track_caller]
fn assert_different(files: [&str; 2]) {
    let project = Project::new(&[]);
    let mut runs = ["5", "300"]
        .into_iter()
        .map(|timeout| project.stc(&["diff", files[0], files[1], "--json", "--timeout", timeout]));
    let decided =
        runs.find(|it| it.status == Some(1)).unwrap_or_else(|| panic!("{files:?} show no difference"));
    replay(&project, files, &decided.exits(1).json());
}

fn sample() -> Vec<benchmarks::Variant> {
    let folders = ["benchmarks/motor_control", "benchmarks/traffic"];
    folders.iter().flat_map(|it| benchmarks::variants(&support::repository(it))).collect()
}

#[test]
fn benchmarks_are_equivalent_to_their_printed_text() {
    assert!(sample().iter().filter(|it| survives_printing(&it.program)).count() >= 10);
}

#[test]
fn bombs_differ_from_their_clean_twins() {
    let bombs: Vec<_> = sample().into_iter().filter(|it| !it.safe).map(|it| it.program).collect();
    assert!(bombs.len() >= 5);
    for bomb in bombs {
        let files = [bomb.with_file_name("clean.st"), bomb];
        assert_different(files.each_ref().map(|it| it.to_str().expect("a path in UTF-8")));
    }
}

#[test]
#[ignore = "needs STC_CORPUS"]
fn the_hard_plants_differ_from_their_bugs() {
    let files = std::fs::read_dir(support::corpus().join("sets/plants")).expect("a folder").flatten();
    let bugs = files.filter_map(|it| Some(it.path().to_str()?.strip_suffix("_bug.st")?.to_owned()));
    let differs = |stem: &String| assert_different([&format!("{stem}_safe.st"), &format!("{stem}_bug.st")]);
    assert!(bugs.inspect(differs).count() >= 7);
}

#[test]
#[ignore = "needs STC_CORPUS"]
fn the_corpus_is_equivalent_to_its_printed_text() {
    let files = walkdir::WalkDir::new(support::corpus().join("corpus/plc-defuser")).into_iter().flatten();
    let programs = files.filter(|it| it.path().extension().is_some_and(|it| it == "st"));
    assert_eq!(programs.filter(|it| survives_printing(it.path())).count(), 583);
}

#[test]
#[ignore = "needs STC_CORPUS"]
fn each_corpus_program_that_hangs_differs_from_its_legitimate_twin() {
    let (all, mut count) = (support::defuser_programs(""), 0);
    for (bomb, _) in all.iter().filter(|it| it.1) {
        let twin = bomb.replace("/smal_", "/sleg_").replace("/malicious/", "/legitimate/");
        let twin =
            if twin.contains("Water_tank") { twin.replace("/legitimate/m", "/legitimate/l") } else { twin };
        let folder = Path::new(&twin).parent();
        if let Some((twin, _)) = all.iter().find(|it| Path::new(&it.0).parent() == folder) {
            assert_different([twin, bomb]);
            count += 1;
        }
    }
    println!("{count} pairs differ");
    assert!(count > 150);
}
