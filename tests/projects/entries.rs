//! A library has no task of its own, so its POUs are verified one by one.

use crate::solution::{plcproj, pou, reference, task};
use crate::support::Project;
use serde_json::Value;

const SHARE: &str = "FUNCTION Share : INT VAR_INPUT parts : INT; END_VAR";

/// The library `Tools`. With `main`, it has a suite of tests too, and a task that runs that code.
fn tools(share: &str, main: Option<&str>) -> Project {
    let project = Project::new(&[]);
    let mut files = vec!["Share.TcPOU", "Half.TcPOU"];
    project.write("Share.TcPOU", pou("Share", SHARE, share));
    project.write("Half.TcPOU", pou("Half", "FUNCTION Half : INT", "Half := Share(2);"));
    if let Some(code) = main {
        files.extend(["MAIN.TcPOU", "Suite.TcPOU", "PlcTask.TcTTO"]);
        project.write("MAIN.TcPOU", pou("MAIN", "PROGRAM MAIN VAR tests : Suite; END_VAR", code));
        project.write("Suite.TcPOU", pou("Suite", "FUNCTION_BLOCK Suite EXTENDS TcUnit.FB_TestSuite", ""));
        project.write("PlcTask.TcTTO", task());
    }
    project.write("Tools.plcproj", plcproj("Tools", &files, &reference("TcUnit", "")));
    project
}

fn div_zero(project: &Project) -> Value {
    let report = project.stc(&["verify", "Tools.plcproj", "--timeout", "600", "--json"]).json();
    report["properties"][1].clone()
}

#[test]
fn with_no_time_nothing_is_said_of_what_a_library_reaches() {
    let project = tools("Share := 100 / parts;", None);
    let report = project.stc(&["verify", "Tools.plcproj", "--timeout", "0.000001", "--json"]).exits(3).json();
    assert!(report["reached"].is_null(), "{report}");
}

#[test]
fn a_library_is_verified_pou_by_pou() {
    for main in [None, Some("TcUnit.RUN();")] {
        let broken = div_zero(&tools("Share := 100 / parts;", main));
        assert_eq!(broken["verdict"], "VIOLATION", "{broken}");
        assert_eq!(broken["witness"]["entry"], "Share");
        assert!(broken.to_string().contains("proved in 1 of 2 POUs; violated in Share"), "{broken}");
        let guarded = div_zero(&tools("IF parts > 0 THEN Share := 100 / parts; END_IF;", main));
        assert_eq!(guarded["verdict"], "SAFE", "{guarded}");
    }
}

#[test]
fn a_task_that_does_more_than_start_tests_makes_an_application() {
    let project = tools("Share := 100 / parts;", Some("Share(0); TcUnit.RUN();"));
    let finding = div_zero(&project);
    assert_eq!(finding["verdict"], "VIOLATION", "{finding}");
    assert_eq!(finding["witness"]["entry"], Value::Null);
}

#[test]
fn a_pou_that_cannot_be_verified_keeps_its_library_from_being_safe() {
    let open = "FUNCTION_BLOCK Sum VAR_IN_OUT all : ARRAY[*] OF INT; END_VAR all[1] := 1 / all[1]; END_FUNCTION_BLOCK
                FUNCTION One : INT One := 1; END_FUNCTION";
    let output =
        Project::new(&[("open.st", open)]).stc(&["verify", "open.st", "--target", "codesys"]).exits(3);
    assert!(output.stdout.contains("proved in 1 of 2 POUs; undecided in Sum"), "{}", output.stdout);
}

#[test]
fn the_callers_of_an_entry_do_not_count_as_its_loop() {
    let verdicts = |method: &str| {
        let tally = format!(
            "FUNCTION_BLOCK Tally VAR_OUTPUT n : INT; END_VAR n := 0; METHOD Bump {method} END_METHOD END_FUNCTION_BLOCK"
        );
        let props = "properties: [{id: P, kind: invariant, expression: n <= 9}, {id: T, kind: termination}]";
        let project = Project::new(&[("tally.st", &tally), ("props.yaml", props)]);
        let flags = ["verify", "tally.st", "--entry", "Tally", "--props", "props.yaml", "--json"];
        let report = project.stc(&flags).json();
        [0, 1].map(|at| report["properties"][at]["verdict"].clone())
    };
    assert_eq!(verdicts("IF n < 9 THEN n := n + 1; END_IF;"), ["SAFE", "SAFE"]);
    assert_eq!(verdicts("WHILE n = 2 DO n := 2; END_WHILE; n := n + 1;")[1], "VIOLATION");
}

#[test]
fn a_pou_whose_declaration_cannot_be_read_is_undecided_unless_excluded() {
    let project = tools("Share := 1;", None);
    project.write("Tools.plcproj", plcproj("Tools", &["Share.TcPOU", "Mix.TcPOU"], ""));
    let verify =
        |more: &[&str]| project.stc(&[&["verify", "Tools.plcproj", "--timeout", "600"], more].concat());
    let absent = verify(&[]).exits(3).stdout;
    assert!(absent.contains("proved in 1 of 2 POUs; undecided in Mix.TcPOU"), "{absent}");
    project.write("Mix.TcPOU", pou("Mix", "FUNCTION_BLOCK Mix VAR n : INT ??; END_VAR", "n := 1 / n;"));
    verify(&[]).exits(3);
    verify(&["--exclude", "Mix.TcPOU"]).exits(0);
    project.write("Tools.plcproj", plcproj("Tools", &["Mix.TcPOU"], ""));
    verify(&[]).exits(3);
}

#[test]
fn the_caller_chooses_the_arguments_of_fb_init_once() {
    let verify = |parameter: &str, init: &str, code: &str| {
        let rack = format!(
            "FUNCTION_BLOCK Rack VAR slots : ARRAY[0..3] OF INT; last : INT; END_VAR {code}
             METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; size : {parameter}; END_VAR {init} END_METHOD
             END_FUNCTION_BLOCK"
        );
        Project::new(&[("rack.st", &rack)]).stc(&[
            "verify",
            "rack.st",
            "--target",
            "twincat",
            "--timeout",
            "600",
        ])
    };
    let output = verify("INT", "last := size;", "slots[last] := 1;").exits(1).stdout;
    assert!(output.contains("FB_init__in__size"), "{output}");
    verify("INT", "last := 12 / (size - 5);", ";").exits(1);
    verify("INT", "last := LIMIT(0, size, 3);", "slots[last] := 1;").exits(0);
    verify("REFERENCE TO INT", "last := size;", "slots[last] := 1;").exits(3);
    verify("REFERENCE TO INT", "last := LIMIT(0, size, 3);", "slots[last] := 1;").exits(0);
}

#[test]
fn a_missing_base_may_call_a_protected_method() {
    let verdict = |base: &str| {
        let hook = "<Method Name='OnStep'><Declaration>METHOD PROTECTED OnStep</Declaration>
                    <Implementation><ST>n := 8 / n;</ST></Implementation></Method></POU>";
        let block = pou("Feeder", &format!("FUNCTION_BLOCK Feeder {base} VAR n : INT; END_VAR"), "");
        let project = Project::new(&[("Feeder.TcPOU", &block.replace("</POU>", hook))]);
        project.write("Tools.plcproj", plcproj("Tools", &["Feeder.TcPOU"], &reference("Steps", "")));
        div_zero(&project)["verdict"].clone()
    };
    assert_eq!(verdict(""), "SAFE");
    assert_eq!(verdict("EXTENDS Stepper"), "UNKNOWN");
}

#[test]
fn suites_run_beside_a_source_of_tcunit_that_lacks_a_library() {
    let project = tools("Share := 1;", Some("TcUnit.RUN();"));
    let code = "TEST('one'); AssertTrue(Share(1) = 1, ''); TEST_FINISHED();";
    project.write("Suite.TcPOU", pou("Suite", "FUNCTION_BLOCK Suite EXTENDS TcUnit.FB_TestSuite", code));
    project.write("unit/TcUnit.plcproj", plcproj("TcUnit", &["Save.TcPOU"], &reference("Disks", "")));
    project.write("unit/Save.TcPOU", pou("Save", "FUNCTION Save : INT", ""));
    let output = project.stc(&["test", "Tools.plcproj", "--lib", "unit"]).exits(0).stdout;
    assert!(output.contains("1 passed"), "{output}");
}
