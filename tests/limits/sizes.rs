//! Oversized programs through the commands, with 4 GB of address space: each works or is refused by name.
//! The limits of the parser and the checker are tested with those stages.

use crate::support::{Output, Project, run};
use itertools::Itertools;
use serde_json::json;

const HUGE: &str = "ARRAY[0..9999999] OF DINT";

fn program(declarations: &str, body: &str) -> String {
    format!(
        "PROGRAM Main VAR_INPUT x : DINT; END_VAR VAR y : DINT; END_VAR {declarations}\n{body}\nEND_PROGRAM\n"
    )
}

fn each(count: usize, line: impl Fn(usize) -> String) -> String {
    (0..count).map(line).join("\n")
}

fn capped(project: &Project, line: &str) -> Output {
    let script = format!("ulimit -v 4194304; exec \"$0\" {line}");
    run(project.command("sh").args(["-c", &script, env!("CARGO_BIN_EXE_stc")]))
}

fn stc(text: &str, command: &str) -> Output {
    capped(&Project::new(&[("a.st", text)]), &format!("{command} a.st"))
}

#[track_caller]
fn assert_too_large_to_run(text: &str, words: &str) {
    stc(text, "translate -o c").exits(0);
    for command in ["run --scans 1", "verify"] {
        let message = stc(text, command).exits(2).stderr;
        assert!(message.contains("E0902") && message.contains(words), "{message}");
    }
}

#[test]
fn a_huge_array_cannot_be_an_input() {
    let global = format!("VAR_GLOBAL t : {HUGE}; END_VAR {}", program("", "y := t[5];"));
    let input = program(&format!("VAR_INPUT t : {HUGE}; END_VAR"), "y := t[5];");
    let text = "(* stc target: codesys *) ".to_owned()
        + &program("VAR_INPUT t : STRING(10000000); END_VAR", "y := LEN(t);");
    for text in [global, input, text] {
        assert_too_large_to_run(&text, "t` over a million values");
    }
}

#[test]
fn many_huge_arrays_have_too_many_cells() {
    let arrays = each(1_000, |n| format!("t{n} : {HUGE};"));
    assert_too_large_to_run(&format!("VAR_GLOBAL {arrays} END_VAR {}", program("", "t0[x] := 1;")), "cells");
}

#[test]
fn a_huge_array_of_the_programs_own_runs_and_is_listed_in_part() {
    let text =
        program(&format!("VAR t : {HUGE}; END_VAR"), "t[9999999] := 7; t[99] := 8; y := t[9999999 - x];");
    let output = stc(&text, "run --scans 1 --json").exits(0);
    let values = &output.json()["values"];
    assert_eq!(json!([values["Main.y"], values["Main.t[99]"], values["Main.t[100]"]]), json!([7, 8, null]));
    assert!(output.stderr.contains("only the first 100 elements"), "{output:?}");
}

#[test]
fn sixty_levels_of_functions_that_double() {
    let functions = each(60, |n| format!("FUNCTION F{} : BOOL F{n}(); F{n}(); END_FUNCTION", n + 1));
    let text = format!("FUNCTION F0 : BOOL ; END_FUNCTION {functions} {}", program("", "F60();"));
    let message = stc(&text, "run --scans 1").exits(2).stderr;
    assert!(message.contains("that one scan runs through its calls"), "{message}");
}

#[test]
fn nesting_adds_up_through_calls() {
    for (open, close, depth, words) in [
        ("IF x > 0 THEN ", "END_IF; ", 600, "10,000 blocks"),
        ("WHILE x > 0 DO ", "END_WHILE; ", 4, "64 loops"),
    ] {
        let (open, close) = (open.repeat(depth), close.repeat(depth));
        let function = |n: usize, body: &str| {
            format!("FUNCTION F{n} : INT VAR_INPUT x : DINT; END_VAR {body} END_FUNCTION")
        };
        let functions = each(20, |n| function(n + 1, &format!("{open} F{n}(x); {close}")));
        assert_too_large_to_run(
            &format!("{} {functions} {}", function(0, ";"), program("", "F20(x);")),
            words,
        );
    }
}

#[test]
fn long_chains_of_pointers_references_and_indices_are_followed() {
    let types = "TYPE Link : STRUCT p : POINTER TO Link; r : REFERENCE TO Link; n : DINT; END_STRUCT END_TYPE
        FUNCTION_BLOCK Block VAR_INPUT p : POINTER TO Block; n : DINT; END_VAR END_FUNCTION_BLOCK";
    let variables =
        "VAR a, b : Link; c, d : Block; t : ARRAY[0..2] OF DINT := [1, 2, 0]; q : POINTER TO DINT; END_VAR";
    let (pointers, references) = (".p^".repeat(61), ".r".repeat(61));
    let body = format!(
        "a.p := ADR(b); b.p := ADR(a); a.r REF= b; b.r REF= a; c.p := ADR(d); d.p := ADR(c); q := ADR(t);
        a{pointers}.n := 100; d.n := 20; y := a{references}.n + c{pointers}.n + {}x{};
        a{references}.r REF= b; y := y + b.r.n * 10;",
        "t[".repeat(61),
        "]".repeat(61)
    );
    let output = stc(&format!("{types} {}", program(variables, &body)), "run --scans 1 --json").exits(0);
    assert_eq!(output.json()["values"]["Main.y"], 1_121);
}

#[test]
fn a_long_repeat_starts_a_local_array() {
    let function = "FUNCTION F : DINT VAR_INPUT skip : DINT; END_VAR
        VAR t : ARRAY[0..4200000] OF DINT := [1, 4100000(2), 3]; END_VAR
        F := t[0] * 1000 + t[4100000] * 100 + t[4100001] * 10 + t[4100002 + skip]; END_FUNCTION";
    let text = format!("{function} {}", program("", "y := F(x);"));
    assert_eq!(stc(&text, "run --scans 1 --json").exits(0).json()["values"]["Main.y"], 1_230);
}

#[test]
fn only_the_first_of_very_many_arms_that_holds_is_taken() {
    let arms = each(50_000, |n| format!("ELSIF x <= {n} THEN y := y + {n};"));
    let project = Project::new(&[
        ("a.st", &program("", &format!("IF x < 0 THEN y := 0; {arms} ELSE y := y + 1; END_IF;"))),
        ("in.csv", "x\n40000\n50000\n300\n"),
    ]);
    assert_eq!(
        capped(&project, "run a.st --inputs in.csv --json").exits(0).json()["values"]["Main.y"],
        40_301
    );
}

#[test]
fn a_fault_at_the_end_of_a_long_shift_register_is_found() {
    let variables = each(501, |n| format!("v{n} : BOOL;"));
    let shifts = each(500, |n| match n % 2 {
        0 => format!("v{n} := v{};", n + 1),
        _ => format!("IF v{} THEN v{n} := TRUE; END_IF;", n + 1),
    });
    let body = format!("{shifts} v500 := x > 0; IF v0 THEN y := 1 / y; END_IF;");
    let report = stc(&program(&format!("VAR {variables} END_VAR"), &body), "verify --timeout 300 --json");
    assert_eq!(report.exits(1).json()["properties"][0]["witness"]["scans"], 501);
}

#[test]
fn with_no_time_nothing_is_safe_that_needs_a_proof() {
    let text = program("", "WHILE y < x DO y := y + 1 / x; END_WHILE;");
    assert_eq!(stc(&text, "verify --timeout 0.000001 --json").exits(3).json()["verdict"], "UNKNOWN");
}

#[test]
fn with_no_time_nothing_is_said_of_what_the_tasks_reach() {
    // A small plant is made whatever the timeout. This one has 65,536 instances, which take seconds.
    let block = |n: usize, rest: &str| format!("FUNCTION_BLOCK B{n} {rest} END_FUNCTION_BLOCK");
    let leaf = block(0, "VAR_INPUT x : INT; END_VAR IF x > 0 THEN x := 100 / x; END_IF;");
    let blocks = each(16, |n| block(n + 1, &format!("VAR a, b : B{n}; END_VAR a(); b();")));
    let text = format!("{leaf} {blocks} {}", program("VAR b : B16; END_VAR", "b();"));
    for command in ["verify", "cover"] {
        let report = stc(&text, &format!("{command} --timeout 0.000001 --json")).exits(3).json();
        assert!(report["reached"].is_null(), "{report}");
        let shown = stc(&text, &format!("{command} --timeout 0.000001")).exits(3).stdout;
        assert!(!shown.contains("reaches") && !shown.contains("none"), "{shown}");
    }
}

#[test]
fn aliases_cannot_multiply_a_property_file() {
    let names = ["x"; 2_000].join(",");
    let sum = ["x"; 2_000].join(" + ");
    for (kind, key, value) in [
        ("mutual_exclusion", "variables", format!("[{names}]")),
        ("invariant", "expression", format!("{sum} > 0")),
    ] {
        let property = |id: usize, value: &str| format!("- {{id: P{id}, kind: {kind}, {key}: {value}}}");
        let first = property(0, &format!("&all {value}"));
        let file = format!("properties:\n{first}\n{}", each(2_000, |n| property(n + 1, "*all")));
        let project = Project::new(&[("a.st", &program("", "y := x;")), ("p.yaml", &file)]);
        let message = capped(&project, "check a.st --props p.yaml").exits(2).stderr;
        assert!(message.contains("aliases repeat more than"), "{message}");
    }
}

#[test]
fn an_endless_file_is_refused() {
    let message = capped(&Project::new(&[]), "check /dev/zero").exits(2).stderr;
    assert!(message.contains("larger than 64 MiB"), "{message}");
}

#[test]
fn a_question_that_outgrows_its_memory_is_unknown() {
    let body = each(20_000, |n| format!("IF x = {n} THEN y := y + 100 / (y - x); END_IF;"));
    let project = Project::new(&[("a.st", &program("", &body))]);
    let report = capped(&project, "verify a.st --memory 1M --json --out out").exits(3).json();
    assert!(project.read("out/model.c").contains("#error"), "the plant is made after all");
    let explanation = report["properties"][0]["explanation"].as_str().expect("an explanation");
    assert!(explanation.contains("--memory"), "{explanation}");
}

#[test]
fn calls_that_double_at_each_of_twenty_levels_share_their_code() {
    let function = |n: usize, value: &str| {
        format!("FUNCTION F{n} : DINT VAR_INPUT x : DINT; END_VAR F{n} := {value}; END_FUNCTION")
    };
    let functions = each(20, |n| function(n + 1, &format!("F{n}(F{n}(x))")));
    let text = format!("{} {functions} {}", function(0, "x + 1"), program("", "y := F20(x);"));
    assert_eq!(stc(&text, "run --scans 1 --json").exits(0).json()["values"]["Main.y"], 1 << 20);
    assert!(stc(&text, "translate --emit model").exits(0).stdout.lines().count() < 5000);
}

#[test]
fn a_method_calls_itself_up_to_sixteen_levels_deep() {
    let block = "FUNCTION_BLOCK B METHOD Sum : DINT VAR_INPUT n : DINT; END_VAR
        IF n > 0 THEN Sum := n + Sum(n - 1); END_IF; END_METHOD END_FUNCTION_BLOCK";
    let text = |depth: u32| {
        format!("{block} {}", program("VAR b : B; END_VAR", &format!("y := b.Sum({depth} + x);")))
    };
    assert_eq!(stc(&text(15), "run --scans 1 --json").exits(0).json()["values"]["Main.y"], 120);
    assert!(stc(&text(40), "run --scans 1").exits(2).stderr.contains("recursion"));
}

#[test]
fn a_default_value_that_needs_itself_is_an_error() {
    let block = "FUNCTION_BLOCK B METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; other : B; END_VAR
        END_METHOD END_FUNCTION_BLOCK";
    let text = format!("{block} {}", program("VAR b : B; END_VAR", ""));
    assert!(stc(&text, "check --target codesys").exits(2).stderr.contains("the default value of `other`"));
}

#[test]
fn a_method_that_calls_itself_on_a_local_instance_is_a_recursion() {
    let run = |method: &str, body: &str| {
        let text =
            format!("FUNCTION_BLOCK B {method} END_FUNCTION_BLOCK {}", program("VAR b : B; END_VAR", body));
        stc(&text, "run --scans 1 --json --target codesys")
    };
    let sum = "METHOD Sum : DINT VAR_INPUT n : DINT; END_VAR VAR other : B; END_VAR
        IF n > 0 THEN Sum := n + other.Sum(n - 1); END_IF; END_METHOD";
    assert_eq!(run(sum, "y := b.Sum(15 + x);").exits(0).json()["values"]["Main.y"], 120);
    let start = "METHOD FB_init : BOOL VAR_INPUT bInitRetains, bInCopyCode : BOOL; END_VAR VAR other : B; END_VAR END_METHOD";
    assert!(run(start, "").exits(2).stderr.contains("recursion"));
}
