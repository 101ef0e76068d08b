//! The C as people read it.

use crate::sample_path;
use crate::support::Project;

/// A sample and some of the files that it is translated to.
fn translated(name: &str, flags: &[&str], files: &[&str]) -> String {
    let source = std::fs::read_to_string(sample_path(name)).unwrap();
    let properties = "properties:\n  - {id: P1, kind: termination}\n  - {id: P2, kind: invariant, expression: moves >= PREV(moves)}\n";
    let project = Project::new(&[(&format!("{name}.st"), &source), ("props.yaml", properties)]);
    project.stc(&[&["translate", &format!("{name}.st"), "-o", "out"], flags].concat()).exits(0);
    let files = files.iter().map(|name| format!("\n==== {name}\n{}", project.read(&format!("out/{name}"))));
    source + &files.collect::<String>()
}

#[test]
fn the_seven_files() {
    let files = ["POUS.h", "POUS.c", "Works.h", "Works.c", "Cpu.c", "LOCATED_VARIABLES.h", "VARIABLES.csv"];
    insta::assert_snapshot!(translated("plant", &[], &files));
}

#[test]
fn faults_are_branches() {
    insta::assert_snapshot!(translated("faults", &["--abi", "legacy"], &["POUS.c"]));
}

#[test]
fn the_harness() {
    insta::assert_snapshot!(translated("plant", &["--props", "props.yaml"], &["harness.c"]));
}
