//! How diagnostics are shown.

use crate::support::Project;
use crate::words;

fn program(body: &str) -> Project {
    Project::new(&[("a.st", &format!("PROGRAM p\nVAR level : INT; END_VAR\n{body}\nEND_PROGRAM\n"))])
}

#[test]
fn an_error_goes_to_standard_error_with_its_place() {
    let project = program("\tlevle := 1;");
    let output = project.stc(&words("run a.st --scans 1")).exits(2);
    assert_eq!(output.stdout, "");
    insta::assert_snapshot!(output.stderr);

    let report = project.stc(&words("check a.st --json")).exits(2).json();
    assert_eq!(
        report["diagnostics"][0]["location"],
        serde_json::json!({ "file": "a.st", "line": 3, "column": 2 })
    );
}

#[test]
fn syntax_only_does_not_look_names_up() {
    program("levle := 1;").stc(&words("check a.st --syntax-only")).exits(0);
    program("level := ;").stc(&words("check a.st --syntax-only")).exits(2);
}

#[test]
fn a_flood_is_cut_short() {
    let project = program(&(0..60).map(|index| format!("unknown_{index} := 1;\n")).collect::<String>());
    for (flags, shown) in [("", 50), (" --max-diagnostics 3", 3), (" --max-diagnostics all", 60)] {
        let stderr = project.stc(&words(&format!("check a.st{flags}"))).exits(2).stderr;
        assert_eq!(stderr.matches("error[").count(), shown);
        assert_eq!(stderr.contains("more diagnostics not shown"), shown < 60);
    }
}

#[test]
fn a_very_long_line_is_cut_round_the_error() {
    let filler = "level := 1; ".repeat(10_000);
    let stderr = program(&format!("{filler}levle := 1; {filler}")).stc(&words("check a.st")).exits(2).stderr;
    assert!(stderr.contains("a.st:3:120001") && stderr.contains("levle := 1;"), "{stderr}");
    assert!(stderr.len() < 1000);
}

#[test]
fn source_text_cannot_steer_the_terminal() {
    let stderr = program("(* \x1b[2J *) levle := 1;").stc(&words("check a.st")).exits(2).stderr;
    assert!(stderr.contains("[2J") && !stderr.contains('\x1b'), "{stderr:?}");
}

#[test]
fn an_error_in_a_drawing_names_the_element() {
    let drawing = r#"<project><types><pous><pou name="main" pouType="program"><interface>
<localVars><variable name="lamp"><type><BOOL/></type></variable></localVars></interface><body><LD>
<leftPowerRail localId="1"><position x="0" y="0"/><connectionPointOut/></leftPowerRail>
<coil localId="12"><position x="9" y="0"/><connectionPointIn><connection refLocalId="1"/></connectionPointIn>
<variable>lampe</variable></coil></LD></body></pou></pous></types></project>"#;
    let stderr = Project::new(&[("a.xml", drawing)]).stc(&words("check a.xml")).exits(2).stderr;
    assert!(
        stderr.contains("a.xml:5:11") && stderr.contains("main") && stderr.contains("localId 12"),
        "{stderr}"
    );
}
