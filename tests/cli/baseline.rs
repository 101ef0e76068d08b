//! `verify --baseline`: only a new violation fails, and no verdict changes.

use super::support::Project;
use serde_json::{Value as Json, json};

const HEAD: &str = "PROGRAM p VAR_INPUT a, b, c : INT; END_VAR VAR q : INT; END_VAR\n";
const KNOWN: &str = "q := 100 / a;\nq := 200 / b;\n";

fn write(project: &Project, code: &str) {
    project.write("plc/p.st", format!("{HEAD}{code}END_PROGRAM\n"));
}

fn with_baseline(code: &str) -> Project {
    let project = Project::new(&[("stc.toml", "sources = ['plc']\nbaseline = 'known.json'")]);
    write(&project, code);
    verify(&project, "--update-baseline", 0);
    project
}

#[track_caller]
fn verify(project: &Project, arguments: &str, status: i32) -> Json {
    let line = format!("verify --json --timeout 600 {arguments}");
    project.stc(&line.split_whitespace().collect::<Vec<_>>()).exits(status).json()
}

/// How many violations are new and known, and how many entries are gone.
fn counts(report: &Json) -> [usize; 3] {
    ["new", "known", "gone"].map(|key| report["baseline"][key].as_array().expect("a list").len())
}

#[test]
fn known_violations_survive_moved_lines_and_stay_violations() {
    let project = with_baseline(KNOWN);
    write(&project, "\n(* moved *)\nq := 200/B;\n\n      q := 100 / a;\n");
    let report = verify(&project, "", 0);
    assert_eq!((counts(&report), &report["verdict"]), ([0, 2, 0], &json!("VIOLATION")));
    assert_eq!(verify(&project, "plc", 1)["baseline"], Json::Null);
}

#[test]
fn a_new_violation_fails_even_as_a_copy_of_a_known_one() {
    let project = with_baseline(KNOWN);
    write(&project, &format!("q := 300 / c;\n{KNOWN}"));
    let report = verify(&project, "", 1);
    assert_eq!((counts(&report), &report["baseline"]["new"][0]["location"]["line"]), ([1, 2, 0], &json!(2)));
    let text = project.stc(&["verify"]).exits(1).stdout;
    assert!(text.contains("NEW        div_zero at plc/p.st:2") && text.contains("1 new, 2 known"), "{text}");
    write(&project, &format!("IF c > 0 THEN q := 100 / a; END_IF;\n{KNOWN}"));
    assert_eq!(counts(&verify(&project, "", 1)), [1, 2, 0]);
}

#[test]
fn a_mended_violation_hides_no_new_one_that_fails_at_the_same_words() {
    let arrays = |t: u8, u: u8| format!("VAR t : ARRAY[0..{t}] OF INT; u : ARRAY[0..{u}] OF INT; END_VAR\n");
    let indexed = |code: &str| {
        [arrays(9, 3), arrays(3, 9)].map(|it| format!("{it}IF a < 0 OR a > 9 THEN RETURN; END_IF;\n{code}\n"))
    };
    let repeated = |first: &str, second: &str| {
        format!(
            "q := 0; REPEAT q := q + {first}; UNTIL q > 4 END_REPEAT;\nq := 0; REPEAT q := q + {second}; UNTIL q > 9 END_REPEAT;\n"
        )
    };
    for [old, new] in [
        indexed("q := t[a]; q := u[a];"),
        indexed("q := t[a] + u[a];"),
        indexed(&format!("q := {}t[a] + u[a];", "0 + ".repeat(90))),
        indexed("IF b > 0 THEN ; ELSIF t[a] > 0 THEN ; ELSIF u[a] > 0 THEN ; END_IF;"),
        indexed("q := 0; REPEAT q := q + 1; UNTIL t[a] = u[a] OR q > 1 END_REPEAT;"),
        [repeated("a", "1"), repeated("1", "a")],
    ] {
        let project = with_baseline(&old);
        write(&project, &old.replace(' ', "\n  "));
        assert_eq!(counts(&verify(&project, "", 0)), [0, 1, 0], "{old}");
        write(&project, &new);
        assert_eq!(counts(&verify(&project, "", 1)), [1, 0, 1], "{new}");
    }
}

#[test]
fn a_new_violation_on_another_controller_fails() {
    let project = with_baseline(KNOWN);
    for after in [3, 4] {
        write(&project, &format!("{KNOWN}FOR q := 1 TO 3 DO ; END_FOR;\nq := 1 / (q - {after});\n"));
        assert_eq!(counts(&verify(&project, "--target matiec", 1)), [1, 2, 0], "{after}");
    }
}

#[test]
fn what_is_undecided_never_passes() {
    let project = with_baseline(KNOWN);
    write(&project, &format!("{KNOWN}q := 1 / Missing();\n"));
    let flags = "--stub-missing --target codesys";
    verify(&project, &format!("{flags} --update-baseline"), 3);
    assert_eq!(counts(&verify(&project, flags, 3)), [0, 2, 0]);
}

#[test]
fn an_update_drops_what_is_mended_and_keeps_notes() {
    let project = with_baseline(KNOWN);
    project.write(
        "known.json",
        project.read("known.json").replace("\"kind\"", "\"note\": \"ticket 7\", \"kind\""),
    );
    write(&project, "q := 100 / a;\n");
    assert_eq!(counts(&verify(&project, "", 0)), [0, 1, 1]);
    verify(&project, "--update-baseline", 0);
    let file: Json = serde_json::from_str(&project.read("known.json")).expect("JSON");
    assert_eq!(json!([file["known"][0]["note"], file["known"][1]]), json!(["ticket 7", null]));
}

#[test]
fn properties_and_assertions_are_known_by_what_they_claim() {
    let project = with_baseline("//#ASSERT a < 5\nq := a;\n");
    write(&project, "\n\n//#ASSERT a < 5\nq := a;\n");
    assert_eq!(counts(&verify(&project, "", 0)), [0, 1, 0]);
    let limit = |most: u8| {
        project.write("p.yaml", format!("properties: [{{id: P, kind: invariant, expression: q < {most}}}]"))
    };
    limit(9);
    verify(&project, "--props p.yaml --update-baseline", 0);
    limit(8);
    assert_eq!(counts(&verify(&project, "--props p.yaml", 1)), [1, 1, 1]);
}

#[test]
fn sarif_has_lasting_fingerprints_and_states() {
    let results = |project: &Project, status| {
        verify(project, "--sarif out.sarif", status);
        let log: Json = serde_json::from_str(&project.read("out.sarif")).expect("JSON");
        let told =
            |it: &Json| (it["baselineState"].to_string(), it["partialFingerprints"]["stc/v1"].to_string());
        std::collections::BTreeSet::from_iter(
            log["runs"][0]["results"].as_array().expect("results").iter().map(told),
        )
    };
    let project = with_baseline(KNOWN);
    let before = results(&project, 0);
    write(&project, &format!("q := 300 / c;\n{KNOWN}"));
    let after = results(&project, 1);
    assert_eq!(Vec::from_iter(before.iter().map(|it| &it.0)), ["\"unchanged\""; 2]);
    assert!(after.is_superset(&before));
    assert_eq!(Vec::from_iter(after.difference(&before).map(|it| &it.0)), ["\"new\""]);
}

#[test]
fn a_file_that_is_no_baseline_is_refused_and_kept() {
    let project = with_baseline(KNOWN);
    let error = |arguments: &[&str]| project.stc(&[&["verify", "plc"], arguments].concat()).exits(2).stderr;
    assert!(error(&["--baseline", "none.json"]).contains("--update-baseline"));
    assert!(error(&["--update-baseline"]).contains("--baseline FILE"));
    assert!(error(&["--baseline", "known.json", "--sarif", "known.json"]).contains("is an input"));
    project.write("mine.json", "{\n\"known\": 5}");
    assert!(error(&["--baseline", "mine.json"]).contains("mine.json:2:10"));
    assert!(error(&["--baseline", "mine.json", "--update-baseline"]).contains("not written by stc"));
    assert_eq!(project.read("mine.json"), "{\n\"known\": 5}");
}

#[test]
fn a_call_that_is_accepted_hides_no_violation() {
    let properties =
        "properties: [{id: ends, kind: termination}, {id: small, kind: invariant, expression: 'q < 5'}]\n";
    let source = format!("{HEAD}q := a; FromElsewhere();\nEND_PROGRAM\n");
    let project = Project::new(&[("p.st", &source), ("props.yaml", properties)]);
    let arguments = "p.st --stub-missing --props props.yaml --baseline known.json";
    verify(&project, &format!("{arguments} --update-baseline"), 3);
    project.write("props.yaml", format!("{properties}accept: [FromElsewhere]\n"));
    assert_eq!(counts(&verify(&project, arguments, 0)), [0, 1, 1]);
}

#[test]
fn a_mended_violation_hides_no_equal_one_in_another_method() {
    let version = |guards: [&str; 2]| {
        let [first, second] =
            guards.map(|guard| format!("VAR_INPUT d : INT; END_VAR IF {guard} THEN q := 9 / d; END_IF;"));
        format!(
            "FUNCTION_BLOCK Share VAR q : INT; END_VAR METHOD First {first} END_METHOD METHOD Second {second} END_METHOD END_FUNCTION_BLOCK
            PROGRAM p VAR_INPUT a, b : INT; END_VAR VAR share : Share; END_VAR share.First(a); share.Second(b); END_PROGRAM"
        )
    };
    let project = with_baseline("");
    project.write("plc/p.st", version(["TRUE", "d > 0"]));
    verify(&project, "--update-baseline", 0);
    project.write("plc/p.st", version(["d > 0", "TRUE"]));
    assert_eq!(counts(&verify(&project, "", 1)), [1, 0, 1]);
}
