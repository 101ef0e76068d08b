//! POUs with no body and missing libraries. Their answers are shared only if both versions tell them the same.

use crate::support::{Output, Project};
use crate::{FILES, compare, named, on_twincat, program, versions};

const PINS: &str = "VAR_INPUT a : BOOL; n : INT; END_VAR VAR_OUTPUT q : INT; r : BOOL; END_VAR";
const FLAGS: [&str; 3] = ["--stub-missing", "--target", "codesys"];
const USES: &str = "VAR left, right : Axis; drive : Drive; END_VAR
IF a THEN Lib.speed := n; END_IF;
drive(mode := Lib.Forward, gain := 2);
drive.limit := Lib.High;
IF left.Moving THEN q := Far(n) + drive.table[1] + drive.status; END_IF;
CASE n OF Lib.First: q := 0; END_CASE;
r := a;";

/// For outputs that no search can decide, and which would take all the time that it is given.
fn briefly(project: &Project) -> Output {
    project.stc(&[&["diff", "old.st", "new.st", "--json", "--timeout", "2"], &FLAGS[..]].concat())
}

#[test]
fn what_is_called_alike_spoils_no_proof() {
    let old = program(PINS, USES);
    let project = versions(&old, &old.replace("r := a", "r := a OR a"));
    let report = compare(&project, FILES, &FLAGS, 0);
    assert_eq!(report["rests_on"]["without_body"], serde_json::json!(["Drive", "Axis", "Far"]));
    compare(&project, ["old.st", "old.st"], &FLAGS, 0);
    let project = versions(&old, &old.replace("r := a", "r := NOT a"));
    let report =
        project.stc(&[&["diff", "old.st", "new.st", "--json", "--timeout", "300"], &FLAGS[..]].concat());
    assert_eq!(named(&report.exits(1).json(), "EQUIVALENT"), ["Main.q"]);
}

#[test]
fn whatever_a_library_is_told_may_change_its_answers() {
    let old = program(PINS, USES);
    for (before, after) in [
        ("Far(n)", "Far(n + 1)"),
        ("Far(n)", "Near(n)"),
        ("speed := n", "speed := -n"),
        ("Lib.speed", "Lib.torque"),
        ("IF a THEN", "IF NOT a THEN"),
        ("Forward", "Reverse"),
        ("gain := 2", "gain := 3"),
        ("gain", "offset"),
        ("High", "Low"),
        (": Drive", ": Servo"),
        ("left.Moving", "right.Moving"),
        ("Moving", "Homed"),
        ("table[1]", "table[2]"),
        ("First", "Second"),
        ("CASE n", "CASE -n"),
    ] {
        let project = versions(&old, &old.replacen(before, after, 1));
        let report = briefly(&project).json();
        assert!(!named(&report, "EQUIVALENT").contains(&"Main.q"), "{after}");
    }
}

#[test]
fn a_write_through_a_pointer_into_a_library_is_told_to_it() {
    let variables = "VAR p : POINTER TO INT; to_it : REFERENCE TO INT; x, y, i : INT; END_VAR";
    let both = |code: &str| {
        let [old, new] =
            ["1", "2"].map(|it| program(PINS, &format!("{variables} {} q := n;", code.replace('#', it))));
        versions(&old, &new)
    };
    for code in [
        "p := ADR(Lib.speed); p^ := #;",
        "to_it REF= Lib.speed; to_it := #;",
        "x := #; MEMCPY(ADR(Lib.speed), ADR(x), 2);",
        "IF p <> 0 THEN FOR i := 0 TO n DO p[i] := #; END_FOR; END_IF; IF a THEN p := ADR(Lib.table); END_IF;",
    ] {
        assert!(named(&briefly(&both(code)).exits(3).json(), "UNKNOWN").contains(&"<requests>"), "{code}");
    }
    compare(&both("IF Lib.ready THEN p := ADR(x); ELSE p := ADR(y); END_IF; p^ := #;"), FILES, &FLAGS, 0);
}

#[test]
fn one_text_may_name_another_instance() {
    let block = "FUNCTION Ready : BOOL VAR_IN_OUT axis : Axis; END_VAR Ready := axis.Ready; END_FUNCTION\n";
    let old = block.to_owned() + &program(PINS, "VAR left, right : Axis; END_VAR r := Ready(left); q := n;");
    compare(&versions(&old, &old.replace("q := n", "q := (n)")), FILES, &FLAGS, 0);
    let project = versions(&old, &old.replace("Ready(left)", "Ready(right)"));
    assert!(named(&briefly(&project).exits(3).json(), "UNKNOWN").contains(&"Main.r"));
}

#[test]
fn what_a_vendors_model_passes_on_is_compared() {
    let old = program(
        "VAR_INPUT go : BOOL; END_VAR VAR_OUTPUT lamp, there : BOOL; END_VAR
        VAR move : MC_MoveAbsolute; lift, belt : AXIS_REF; put : ADSWRITE; data : ARRAY[0..2] OF BYTE; END_VAR",
        "move(Axis := lift, Execute := go, Position := 40.0); there := move.Done;
        data[1] := 5;
        put(NETID := '1.1', IDXOFFS := 16, LEN := 3, SRCADDR := ADR(data), WRITE := go);
        lamp := go;",
    );
    on_twincat(&old, &old.replace("lamp := go", "lamp := NOT NOT go"), &[], 0);
    let report = on_twincat(&old, &old.replace("40.0", "41.0"), &[], 3);
    assert_eq!(named(&report, "UNKNOWN"), ["Main.there", "<requests>", "<termination>"]);
    for (before, after) in [(":= lift", ":= belt"), ("16", "17"), ("'1.1'", "'1.2'"), (":= 5", ":= 6")] {
        let report = on_twincat(&old, &old.replace(before, after), &[], 3);
        assert!(named(&report, "UNKNOWN").contains(&"<requests>"), "{after}");
    }
}
