//! "Dead" is a proof. Each test has a branch that only looks dead, beside the case in which it is.

use super::{Project, branch, program, report};

#[test]
fn a_branch_is_dead_only_on_every_controller() {
    // One version of MatIEC leaves the counter at its limit.
    let code = "FOR i := 1 TO 3 DO q := 0; END_FOR;\nIF i = 3 THEN q := 3; END_IF;\nIF i = 4 THEN q := 4; END_IF;\nIF i = 5 THEN q := 5; END_IF;";
    let project = program("VAR q, i : INT; END_VAR", code);
    let statuses = |target: &str| {
        let report = report(&project, &format!("p.st --target {target}"));
        [4, 5, 6].map(|line| branch(&report, line)["status"].clone())
    };
    assert_eq!(statuses("codesys"), ["dead", "reached", "dead"]);
    assert_eq!(statuses("matiec"), ["reached", "reached", "dead"]);
}

#[test]
fn a_write_out_of_bounds_may_reach_anything() {
    let status = |index: &str| {
        let code = format!("table[{index}] := 1;\nIF mode = 1 THEN mode := 2; END_IF;");
        let variables = "VAR_INPUT n : INT; END_VAR VAR table : ARRAY[0..3] OF INT; mode : INT; END_VAR";
        branch(&report(&program(variables, &code), "p.st"), 4)["status"].clone()
    };
    assert_eq!([status("LIMIT(0, n, 3)"), status("n")], ["dead", "unknown"]);
}

#[test]
fn a_run_goes_on_past_a_stray_read() {
    let code = "i := i + 4; q := table[i];\nIF a THEN q := 2; END_IF;";
    let variables = "VAR_INPUT a : BOOL; END_VAR VAR table : ARRAY[0..3] OF INT; i, q : INT; END_VAR";
    let report = report(&program(variables, code), "p.st");
    assert_eq!(branch(&report, 4)["witness"]["needs"][0], "stray_read");
}

#[test]
fn the_environment_says_what_the_outside_can_do() {
    let code = "IF service THEN q := 1; END_IF;\nIF level > 100 THEN q := 2; END_IF;";
    let project = program("VAR_INPUT level : INT; END_VAR VAR service : BOOL; q : INT; END_VAR", code);
    project.write("a.yaml", "environment: {private: [service], assume: ['level <= 100']}");
    project.write("b.yaml", "environment: {writable: [service]}");
    project.write("c.yaml", "environment: {assume: ['level > 1 AND level < 1']}");
    let (closed, open) = (report(&project, "p.st --props a.yaml"), report(&project, "p.st --props b.yaml"));
    assert_eq!([3, 4].map(|line| &branch(&closed, line)["status"]), ["dead", "dead"]);
    assert_eq!(branch(&closed, 3)["rests_on"]["constants"][0], "p.service");
    assert!(closed["warnings"][0].as_str().is_some_and(|it| it.contains("1 of the dead branches")));
    assert_eq!([3, 4].map(|line| &branch(&open, line)["status"]), ["reached", "reached"]);
    assert_eq!(branch(&open, 3)["witness"]["needs"][0], "outside_write");
    assert!(
        project.stc(&["cover", "p.st", "--props", "c.yaml"]).exits(2).stderr.contains("no inputs satisfy")
    );
}

#[test]
fn a_pou_with_no_body_decides_nothing() {
    let project = program("VAR q : INT; END_VAR", "IF Missing() THEN q := 1;\nELSE q := 2;\nEND_IF;");
    let report = report(&project, "p.st --stub-missing --target codesys");
    assert_eq!([3, 4].map(|line| &branch(&report, line)["status"]), ["unknown", "unknown"]);
}

#[test]
fn start_up_code_is_run() {
    let text = "\
FUNCTION_BLOCK Axis VAR limit : INT; END_VAR
METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; wanted : INT; END_VAR
IF wanted > 10 THEN limit := 10;
ELSE limit := wanted; END_IF;
END_METHOD
END_FUNCTION_BLOCK
PROGRAM MAIN VAR a : Axis(wanted := 20); END_VAR a(); END_PROGRAM";
    let report = report(&Project::new(&[("p.st", text)]), "p.st --target twincat");
    assert_eq!([3, 4].map(|line| &branch(&report, line)["status"]), ["reached", "dead"]);
}

#[test]
fn the_power_can_fail_although_nothing_is_retained() {
    let text = "\
FUNCTION_BLOCK Axis VAR limit : INT; END_VAR
METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR
IF NOT bInitRetains THEN limit := 10; END_IF;
END_METHOD
END_FUNCTION_BLOCK
PROGRAM MAIN VAR a : Axis; END_VAR a(); END_PROGRAM";
    let report = report(&Project::new(&[("p.st", text)]), "p.st --target twincat");
    assert_eq!(branch(&report, 3)["witness"]["needs"][0], "restart");
}

#[test]
fn a_client_may_call_a_method_with_other_arguments() {
    let status = |attribute: &str| {
        let text = format!(
            "FUNCTION_BLOCK Pump VAR on : BOOL; END_VAR
{attribute} METHOD Start : BOOL VAR_INPUT force : BOOL; END_VAR
IF force THEN on := TRUE; END_IF;
END_METHOD
END_FUNCTION_BLOCK
PROGRAM MAIN VAR pump : Pump; END_VAR pump.Start(FALSE); END_PROGRAM"
        );
        branch(&report(&Project::new(&[("p.st", &text)]), "p.st --target twincat"), 3)["status"].clone()
    };
    assert_eq!([status(""), status("{attribute 'TcRpcEnable'}")], ["dead", "unknown"]);
}

#[test]
fn a_branch_behind_a_missing_library_says_when_a_run_comes_there() {
    let text = "PROGRAM MAIN VAR n : INT; END_VAR\nn := Far(); IF n = 0 THEN n := 1; END_IF;\nEND_PROGRAM";
    let project = Project::new(&[("p.st", text)]);
    let report = report(&project, "p.st --target twincat --stub-missing");
    let entry = branch(&report, 2);
    assert_eq!(entry["status"], "unknown");
    assert!(entry["explanation"].to_string().contains("a run comes here in scan 1, if"), "{entry}");
}
