//! `--rev`

use crate::program;
use crate::support::{Project, run};

const PINS: &str = "VAR_INPUT n : INT; END_VAR VAR_OUTPUT q : INT; END_VAR";

fn git(project: &Project, arguments: &[&str]) -> String {
    let identity =
        ["-c", "user.name=Test", "-c", "user.email=test@example.org", "-c", "commit.gpgsign=false"];
    run(project
        .command(std::env::var("STC_GIT").expect("this test needs STC_GIT"))
        .args(identity)
        .args(arguments))
    .exits(0)
    .stdout
}

fn committed(files: &[(&str, &str)]) -> Project {
    let project = Project::new(files);
    for arguments in [&["init", "-q"][..], &["add", "."], &["commit", "-qm", "First"]] {
        git(&project, arguments);
    }
    project
}

#[test]
#[ignore = "needs STC_GIT"]
fn the_old_version_comes_from_git() {
    let project =
        committed(&[("src/plant.st", &program(PINS, "q := n;")), ("stc.toml", "sources = ['src']")]);
    project.stc(&["diff", "--rev", "HEAD"]).exits(0);
    project.write("src/plant.st", program(PINS, "q := -n;"));
    for sources in [&[][..], &["src/plant.st"]] {
        let text = project.stc(&[&["diff", "--rev", "HEAD"], sources].concat()).exits(1).stdout;
        assert!(text.contains("- HEAD:./src/plant.st:3  q := n;"), "{text}");
    }
    assert_eq!(git(&project, &["status", "--short"]), " M src/plant.st\n");
}

#[test]
#[ignore = "needs STC_GIT"]
fn the_changed_lines_of_a_chart_come_from_git_too() {
    let chart = |value| {
        program(PINS, &format!("INITIAL_STEP Run: set(N); END_STEP ACTION set:\nq := {value};\nEND_ACTION"))
    };
    let project = committed(&[("plant.st", &chart("n"))]);
    project.write("plant.st", chart("-n"));
    let text = project.stc(&["diff", "--rev", "HEAD", "plant.st"]).exits(1).stdout;
    assert!(text.contains("- HEAD:./plant.st:4  q := n;\n       + plant.st:4  q := -n;\n   = "), "{text}");
}

#[test]
#[ignore = "needs STC_GIT"]
fn the_old_version_has_its_own_project_file() {
    let plant = program(PINS, "{IF defined(FAST)} q := n; {ELSE} q := 0; {END_IF}");
    let project = committed(&[("plant.st", &plant), ("stc.toml", "defines = ['FAST']")]);
    project.write("stc.toml", "");
    project.stc(&["diff", "--rev", "HEAD"]).exits(1);
}

#[test]
#[ignore = "needs STC_GIT"]
fn a_revision_is_never_an_option() {
    let project = committed(&[("plant.st", &program(PINS, "q := n;"))]);
    for revision in ["--rev=--show-toplevel", "--rev=nowhere", "--rev=^HEAD"] {
        assert!(project.stc(&["diff", revision, "plant.st"]).exits(2).stderr.contains("is no revision"));
    }
}

#[test]
#[cfg(unix)]
#[ignore = "needs STC_GIT"]
fn a_link_leads_where_it_did_in_the_revision() {
    let project =
        committed(&[("v1/plant.st", &program(PINS, "q := n;")), ("v2/plant.st", &program(PINS, "q := -n;"))]);
    let top = std::path::PathBuf::from(git(&project, &["rev-parse", "--show-toplevel"]).trim());
    let link = |name: &str, target: &std::path::Path| {
        _ = std::fs::remove_file(top.join(name));
        std::os::unix::fs::symlink(target, top.join(name)).expect("a link");
    };
    let exits = |source, status| _ = project.stc(&["diff", "--rev", "HEAD", source]).exits(status);
    project.write("src/notes.txt", "");
    link("plant.st", "v1/plant.st".as_ref());
    link("current", "v1".as_ref());
    link("src/absolute.st", &top.join("v1/plant.st"));
    git(&project, &["add", "."]);
    git(&project, &["commit", "-qm", "Links"]);
    link("untracked", "v1".as_ref());
    for source in ["plant.st", "current", "current/plant.st", "src", "untracked"] {
        exits(source, 0);
    }
    link("plant.st", "v2/plant.st".as_ref());
    link("current", "v2".as_ref());
    project.write("v1/plant.st", program(PINS, "q := 1;"));
    for source in ["plant.st", "current", "current/plant.st", "src", "untracked"] {
        exits(source, 1);
    }
}
