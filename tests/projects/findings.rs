//! Every failing place, conditional results, and what a user can accept.

use crate::support::Project;
use serde_json::{Value, json};

fn project(declarations: &str, body: &str, properties: &str) -> Project {
    let text = format!(
        "(* stc target: codesys *) PROGRAM Main VAR_INPUT i, d : INT; END_VAR\nVAR t : ARRAY[1..9] OF INT; n, x : INT; {declarations} END_VAR\n{body}\nEND_PROGRAM\n"
    );
    Project::new(&[("a.st", &text), ("p.yaml", properties)])
}

fn lines(entries: &Value) -> Vec<u64> {
    entries.as_array().expect("a list").iter().filter_map(|it| it["location"]["line"].as_u64()).collect()
}

const COUNTS: &str = "IF n < 5 THEN n := n + 1; END_IF;";
const SMALL: &str = "properties: [{id: small, kind: invariant, expression: 'n <= 5'}]\n";

#[test]
fn each_failing_place_is_found_once_and_the_others_are_counted() {
    let body = "x := 100 / d;\nx := t[LIMIT(1, i, 9)];\nIF n = 5 THEN x := 7 / (i - 3); END_IF;\nx := t[i];";
    let project = project("", &format!("{COUNTS} {body}"), "");
    let report = project.stc(&["verify", "a.st", "--json", "--out", "out"]).exits(1).json();
    assert_eq!(lines(&report["findings"]), [3, 6, 5]);
    assert_eq!(report["findings"][1]["check"], "array_bounds");
    assert_eq!(report["sites"], json!({"proved": 1, "violated": 3, "conditional": 0, "unknown": 0}));
    let replay =
        project.stc(&["run", "a.st", "--inputs", "out/finding-a-5.csv", "--finding", "a.st:5", "--json"]);
    assert_eq!(replay.exits(1).json()["stopped"]["location"]["line"], 5);
}

#[test]
fn a_finding_that_needs_an_outside_write_comes_last() {
    let project = project("END_VAR VAR m AT %MW0 : INT := 1;", "x := 100 / m;\nx := 100 / d;", "");
    let report = project.stc(&["verify", "a.st", "--json"]).exits(1).json();
    assert_eq!(
        (lines(&report["findings"]), &report["findings"][1]["needs"]),
        (vec![4, 3], &json!(["outside_write"]))
    );
}

#[test]
fn a_stray_read_yields_any_value_and_spoils_nothing_else() {
    let verdict = |body: &str, status| {
        project("", body, SMALL)
            .stc(&["verify", "a.st", "--props", "p.yaml", "--timeout", "600", "--json"])
            .exits(status)
            .json()
    };
    verdict(&format!("x := t[i]; {COUNTS}"), 0);
    let report = verdict("n := t[i];", 3);
    assert_eq!(report["properties"][0]["conditions"], json!([]));
}

#[test]
fn a_failure_behind_a_stray_read_is_found_and_replays() {
    let project = project("", "x := t[n - n];\nn := n + 1;", SMALL);
    let report =
        project.stc(&["verify", "a.st", "--props", "p.yaml", "--json", "--out", "out"]).exits(1).json();
    assert_eq!(report["properties"][0]["witness"]["needs"], json!(["stray_read"]));
    let replay = project.stc(&[
        "run",
        "a.st",
        "--props",
        "p.yaml",
        "--property",
        "small",
        "--inputs",
        "out/small.csv",
        "--json",
    ]);
    assert_eq!(replay.exits(1).json()["stopped"]["scan"], 6);
}

#[test]
fn a_stray_write_is_a_condition_that_can_be_accepted() {
    let project = project("", &format!("{COUNTS}\nt[i] := 1;"), SMALL);
    let verify =
        |status| project.stc(&["verify", "a.st", "--props", "p.yaml", "--json"]).exits(status).json();
    assert_eq!(lines(&verify(3)["properties"][0]["conditions"]), [4]);
    project.write("p.yaml", format!("{SMALL}accept: ['a.st:3']"));
    assert!(verify(3)["warnings"].to_string().contains("`a.st:3` is accepted, but"));
    project.write("p.yaml", format!("{SMALL}accept: ['a.st:4']"));
    assert_eq!(lines(&verify(0)["properties"][0]["rests_on"]["accepted"]), [4]);
    let checked = SMALL.replacen("[", "[{id: bounds, kind: absence, subtype: array_bounds}, ", 1);
    project.write("p.yaml", format!("{checked}accept: ['a.st:4']"));
    assert!(verify(1)["warnings"].to_string().contains("`a.st:4` is accepted, but has a finding"));
}

#[test]
fn a_file_name_that_fits_two_files_accepts_neither() {
    let stray = |name: &str| {
        format!(
            "FUNCTION {name} : BOOL VAR_INPUT i : INT; END_VAR VAR t : ARRAY[1..9] OF INT; END_VAR\nt[i] := 1;\nEND_FUNCTION"
        )
    };
    let project = project("", &format!("{COUNTS} Left(i); Right(d);"), &format!("{SMALL}accept: ['b.st:2']"));
    project.write("left/b.st", stray("Left"));
    project.write("right/b.st", stray("Right"));
    let verify = ["verify", "a.st", "left", "right", "--props", "p.yaml"];
    project.stc(&verify).exits(3);
    project.write("p.yaml", format!("{SMALL}accept: ['left/b.st:2', 'right/b.st:2']"));
    project.stc(&verify).exits(0);
}

#[test]
fn a_condition_has_the_whole_name_of_its_pou() {
    let project = project("", "Io__Read(x); Io__Read(x, n); Io__Wait();", "");
    let report = project.stc(&["verify", "a.st", "--stub-missing", "--json"]).exits(3).json();
    assert_eq!(report["properties"][0]["conditions"], json!([{"pou": "Io__Read"}, {"pou": "Io__Wait"}]));
}

#[test]
fn accepting_a_name_accepts_no_pou_that_is_only_spelt_like_a_copy_of_it() {
    let names = ["Io__1", "Io__2", "Io__start", "_Io"];
    let project = project("", &names.map(|name| format!("{name}();")).concat(), "accept: [Io]");
    let conditions = |more: &str| {
        let run = project.stc(&["verify", "a.st", more, "--props", "p.yaml", "--json"]);
        run.exits(3).json()["properties"][0]["conditions"].clone()
    };
    let expected = json!(names.map(|name| json!({"pou": name})));
    assert_eq!(conditions("--stub-missing"), expected);
    project.write(
        "b.st",
        names.map(|name| format!("FUNCTION {name} : INT {{external}} END_FUNCTION\n")).concat(),
    );
    assert_eq!(conditions("b.st"), expected);
}

#[test]
fn the_copies_of_a_generic_block_are_one_condition() {
    let project = project("a : Link__1<2, 3>; b : Link__1<4, 5>;", "a(); b();", "");
    let block = "FUNCTION_BLOCK Link__1 VAR_GENERIC CONSTANT rows : INT := 1; columns : INT := 1; END_VAR";
    project.write("b.st", format!("{block} {{external}} END_FUNCTION_BLOCK"));
    let report = project.stc(&["verify", "a.st", "b.st", "--json"]).exits(3).json();
    assert_eq!(report["properties"][0]["conditions"], json!([{"pou": "Link__1"}]));
}

#[test]
fn a_pou_with_no_body_is_a_condition_of_termination_alone() {
    let project = project("", &format!("Elsewhere(x); {COUNTS}"), "accept: [elsewhere]");
    let report = project.stc(&["verify", "a.st", "--stub-missing", "--json"]).exits(3).json();
    assert_eq!(report["properties"][0]["conditions"], json!([{"pou": "Elsewhere"}]));
    assert_eq!(report["properties"][1]["verdict"], "SAFE");
    project.stc(&["verify", "a.st", "--stub-missing", "--props", "p.yaml"]).exits(0);
}

#[test]
fn a_failure_that_needs_a_missing_body_to_return_zero_is_no_violation() {
    let project = project("", "x := 100 / Elsewhere();", "");
    let report =
        project.stc(&["verify", "a.st", "--stub-missing", "--json", "--timeout", "600"]).exits(3).json();
    assert_eq!(report["findings"][0]["needs"], json!(["missing_body"]));
}

#[test]
fn the_places_that_are_not_proved_are_listed_with_their_conditions() {
    let project = project("", "x := Lookup(i);\nx := 100 / x;", "");
    project.write("b.st", "FUNCTION Lookup : INT VAR_INPUT key : INT; END_VAR {external} END_FUNCTION");
    let report = project.stc(&["verify", "a.st", "b.st", "--timeout", "600", "--json"]).exits(3).json();
    assert_eq!(
        (lines(&report["undecided"]), &report["undecided"][0]["check"]),
        (vec![4], &json!("div_zero"))
    );
    assert_eq!(report["conditions"][0]["pou"], "Lookup");
}

#[test]
fn a_failure_whose_run_uses_nothing_from_a_missing_body_is_a_violation() {
    let project = project("", "x := Lookup(i);\nIF i <> 5 THEN x := d; END_IF;\nx := 100 / x;", "");
    project.write("b.st", "FUNCTION Lookup : INT VAR_INPUT key : INT; END_VAR {external} END_FUNCTION");
    let report = project.stc(&["verify", "a.st", "b.st", "--timeout", "600", "--json"]).exits(1).json();
    assert_eq!((lines(&report["findings"]), &report["findings"][0]["needs"]), (vec![5], &json!([])));
}

#[test]
fn a_pointer_that_the_caller_makes_up_is_no_finding() {
    let verdict = |guard: &str| {
        let text = format!(
            "(* stc target: codesys *) FUNCTION_BLOCK Clear VAR_INPUT p : POINTER TO INT; END_VAR
            IF {guard} THEN p^ := 0; END_IF; END_FUNCTION_BLOCK"
        );
        let project = Project::new(&[("a.st", &text)]);
        project.stc(&["verify", "a.st", "--entry", "Clear", "--timeout", "600", "--json"]).json()["properties"][0].clone()
    };
    assert_eq!(verdict("TRUE")["verdict"], "VIOLATION");
    let guarded = verdict("p <> 0");
    assert_eq!(guarded["verdict"], "UNKNOWN", "{guarded}");
    assert!(guarded["explanation"].to_string().contains("a pointer that the caller passes"), "{guarded}");
}

#[test]
fn a_failure_that_ends_the_replay_of_another_needs_no_missing_body_either() {
    let project = project("", "x := 100 / Lookup(i);\nn := 100 / d;", "");
    project.write("b.st", "FUNCTION Lookup : INT VAR_INPUT key : INT; END_VAR {external} END_FUNCTION");
    let report = project.stc(&["verify", "a.st", "b.st", "--timeout", "600", "--json"]).exits(3).json();
    assert_eq!(
        (lines(&report["findings"]), &report["findings"][0]["needs"]),
        (vec![3], &json!(["missing_body"]))
    );
}

#[test]
fn to_accept_that_a_stub_calls_nothing_back_leaves_its_writes() {
    let text = "(* stc target: twincat *)
        FUNCTION_BLOCK Lamp VAR_INPUT on : BOOL; END_VAR VAR n : INT; END_VAR n := 1; END_FUNCTION_BLOCK
        PROGRAM Main VAR axis : AXIS_REF; lamp : Lamp; ready : BOOL; END_VAR
        axis.PlcToNc.Override := 0; lamp.on := FALSE; ready := TRUE;
        Drive(axis, lamp);
        END_PROGRAM";
    for (invariant, status) in [("axis.PlcToNc.Override = 0", 3), ("NOT lamp.on", 3), ("ready", 0)] {
        let properties =
            format!("properties: [{{id: P, kind: invariant, expression: '{invariant}'}}]\naccept: [Drive]");
        let project = Project::new(&[("a.st", text), ("p.yaml", &properties)]);
        project.stc(&["verify", "a.st", "--stub-missing", "--props", "p.yaml"]).exits(status);
    }
}
