//! Programs whose verdict flips if a rule of the semantics is not kept. Each opens with comments:
//!
//! - `expect`: the verdict. `hard` after it tolerates UNKNOWN, though never the opposite.
//! - `property`, and perhaps `environment`: YAML, as in a property file.
//! - `flags`, if it needs any.
//! - `needs: ESBMC`, if the default engine cannot decide it without.
//! - `why`: the reason, for the reader.

#[path = "../support/mod.rs"]
mod support;

mod evidence;
mod lemmas;
mod recovery;

use itertools::Itertools;
use std::path::PathBuf;
use std::sync::Mutex;
use support::Project;

/// The seconds given where a verdict must come, and where it need not.
const PATIENT: &str = "600";
const BRIEF: &str = "2";
/// Likewise for the tests with ESBMC, which `.ci/run` gives a release build.
const BRIEFEST: &str = "1";

struct Case {
    path: PathBuf,
    text: String,
}

impl Case {
    fn field(&self, key: &str) -> Option<&str> {
        let comments = self.text.lines().map_while(|line| line.strip_prefix("(* ")?.strip_suffix(" *)"));
        comments.filter_map(|comment| comment.split_once(": ")).find(|it| it.0 == key).map(|it| it.1)
    }

    /// The verdict, and whether the default engine must reach it.
    fn expected(&self) -> (&str, bool) {
        let expect = self.field("expect").expect("an `expect` comment");
        expect.strip_suffix(" hard").map_or((expect, expect != "UNKNOWN"), |verdict| (verdict, false))
    }

    /// Runs the witness, if one was kept, as a user would. It must fail in the scan that the report names.
    fn replay(&self, project: &Project, name: &str) -> Result<(), String> {
        if !project.path("out/P.csv").exists() {
            return Ok(());
        }
        let report: serde_json::Value =
            serde_json::from_str(&project.read("out/report.json")).expect("a report");
        let witness = &report["properties"][0]["witness"];
        let mut arguments = vec!["run", name, "--props", "props.yaml", "--inputs", "out/P.csv", "--json"];
        arguments.extend(self.field("flags").unwrap_or_default().split_whitespace());
        if let Some(at) = arguments.iter().position(|&flag| flag == "--target") {
            arguments.drain(at..at + 2);
        }
        let output = project
            .stc(&[&arguments[..], &["--target", witness["target"].as_str().expect("a target")]].concat());
        let fails = output.status == Some(1) && output.json()["stopped"]["scan"] == witness["scans"];
        fails.then_some(()).ok_or_else(|| format!("{name}: the witness does not replay\n{}", output.stderr))
    }

    /// Whether an engine decides it, or else what is wrong. Unless it is `PATIENT`, UNKNOWN will do.
    fn judge(&self, engine: &str, timeout: &str) -> Result<bool, String> {
        let must_decide = timeout == PATIENT;
        let property =
            self.field("property").and_then(|it| it.strip_prefix('{')).expect("a `property` comment");
        let environment = self.field("environment").unwrap_or("{}");
        let properties = format!("properties:\n- {{id: P, {property}\nenvironment: {environment}\n");
        let name = self.path.file_name().and_then(|name| name.to_str()).expect("a file name");
        let project = Project::new(&[(name, &self.text), ("props.yaml", &properties)]);
        let mut arguments =
            vec!["verify", name, "--props", "props.yaml", "--engine", engine, "--timeout", timeout];
        arguments.extend(self.field("flags").unwrap_or_default().split_whitespace());
        arguments.extend(["--out", "out"].iter().filter(|_| must_decide && self.expected().0 == "VIOLATION"));
        let output = project.stc(&arguments);
        self.replay(&project, name)?;
        let verdict = match output.status {
            Some(0) => "SAFE",
            Some(1) => "VIOLATION",
            Some(3) => "UNKNOWN",
            Some(4) if output.stderr.contains("ESBMC was not found") => "UNKNOWN",
            _ => "an error",
        };
        let expected = self.expected().0;
        let is_right = verdict == expected || verdict == "UNKNOWN" && !must_decide;
        let complaint = || format!("{name}: {verdict}, not {expected}\n{}{}", output.stdout, output.stderr);
        is_right.then_some(verdict != "UNKNOWN").ok_or_else(complaint)
    }
}

/// Judges every program on all cores, and fails with all the complaints. Gives the share that was decided.
fn check_all(judge: impl Fn(&Case) -> Result<bool, String> + Sync) -> f64 {
    let folder = std::fs::read_dir(support::repository("tests/verdicts/programs")).expect("the programs");
    let paths: Vec<_> = folder.map(|entry| entry.expect("a program").path()).collect();
    assert!(!paths.is_empty());
    let (queue, results) = (Mutex::new(paths), Mutex::new(Vec::new()));
    let next = || queue.lock().expect("the queue").pop();
    std::thread::scope(|scope| {
        for _ in 0..std::thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some(path) = next() {
                    let text = std::fs::read_to_string(&path).expect("a program is read");
                    let result = judge(&Case { path, text });
                    results.lock().expect("the results").push(result);
                }
            });
        }
    });
    let (decided, complaints): (Vec<_>, Vec<_>) =
        results.into_inner().expect("the results").into_iter().partition_result();
    assert!(complaints.is_empty(), "{}", complaints.join("\n"));
    decided.iter().filter(|&&it| it).count() as f64 / decided.len() as f64
}

#[test]
fn the_default_engine_gives_each_verdict() {
    let must_decide = |case: &Case| case.expected().1 && case.field("needs").is_none();
    check_all(|case| case.judge("auto", if must_decide(case) { PATIENT } else { BRIEF }));
}

#[test]
#[ignore = "needs STC_ESBMC"]
fn the_default_engine_gives_each_verdict_with_esbmc() {
    check_all(|case| case.judge("auto", if case.expected().1 { PATIENT } else { BRIEFEST }));
}

#[test]
#[ignore = "needs STC_ESBMC"]
fn esbmc_alone_decides_most_and_contradicts_none() {
    // Only a slow machine needs the longer times.
    let decides_most = |timeout| check_all(|case| case.judge("esbmc", timeout)) >= 0.75;
    assert!([BRIEFEST, "4", "50"].into_iter().any(decides_most), "fewer than three quarters were decided");
}

/// The trial runs and then the verifier look for changes of a global, and neither may count the work of a limit.
#[test]
fn a_range_check_computes_nothing_but_counts_and_sequences_do() {
    let limits = [
        ("INT", "IF a > b THEN a := b; END_IF; IF b < a THEN b := a; END_IF;"),
        ("INT", "a := MIN(a, b); b := MAX(a, b);"),
        ("REAL", "a := LIMIT(0, a, b); b := LIMIT(a, b, 100);"),
        ("INT", "a := Clamp(a, 0, b); b := Clamp(b, a, 100);"),
        ("INT", "IF a > b THEN t := a; a := b; b := t; END_IF;"),
        ("UINT", "IF a >= b THEN a := b - 1; END_IF; IF b <= a THEN b := a + 1; END_IF;"),
        ("UINT", "IF a >= b THEN a := b - 1; END_IF;"),
        ("INT", "IF a < b OR a > c THEN a := (b + c) / 2; END_IF;"),
        ("INT", "IF a > b THEN a := b / 2; END_IF;"),
        ("INT", "IF a < 30 OR a > 40 THEN a := c; END_IF;"),
        ("TIME", "IF a < b OR a > c THEN a := d; END_IF;"),
        ("INT", "a := SEL(a < b OR a > c, a, d);"),
        ("INT", "bad := a < b OR a > c; IF bad THEN a := d; END_IF;"),
        ("INT", "IF NOT Within(a, b, c) THEN a := d; END_IF;"),
        ("INT", "t := a; IF t < b OR t > c THEN t := d; END_IF; a := t;"),
        ("INT", "IF a >= b AND a <= c THEN RETURN; END_IF; a := d;"),
        ("INT", "pointer_to := ADR(a); IF a < b OR a > c THEN a := d; END_IF; t := pointer_to^;"),
    ];
    let computations = [
        ("INT", "a := a + 1; IF a >= b THEN a := 0; END_IF;"),
        ("INT", "IF a < b THEN t := a + 1; a := t; END_IF;"),
        ("INT", "IF a <= 20 THEN a := b; ELSE a := a - 1; END_IF;"),
        ("INT", "IF a < b THEN CASE a OF 20: a := 21; 21: a := 22; 22: a := 20; END_CASE; END_IF;"),
        ("INT", "IF b > c THEN a := 1; ELSIF b < d THEN a := 2; END_IF;"),
        ("INT", "a := b * 2; IF a > c THEN a := d; END_IF;"),
    ];
    let is_writable = |(ty, code): &&(&str, &str)| {
        let [low, high] = if *ty == "TIME" { ["T#2s", "T#8s"] } else { ["20", "80"] };
        let text = format!(
            "VAR_GLOBAL a, d : {ty} := {low}; b, c : {ty} := {high}; END_VAR
            FUNCTION Clamp : INT VAR_INPUT x, least, most : INT; END_VAR
            IF x < least THEN Clamp := least; ELSIF x > most THEN Clamp := most; ELSE Clamp := x; END_IF;
            END_FUNCTION
            FUNCTION Within : BOOL VAR_INPUT x, least, most : INT; END_VAR
            IF x >= least AND x <= most THEN Within := TRUE; END_IF;
            END_FUNCTION
            PROGRAM Main VAR t : {ty}; bad : BOOL; pointer_to : POINTER TO {ty}; END_VAR {code} END_PROGRAM"
        );
        let output =
            Project::new(&[("p.st", &text)]).stc(&["check", "p.st", "--list-inputs", "--target", "codesys"]);
        assert_eq!(output.status, Some(0), "{}", output.stderr);
        output.stdout.split_whitespace().any(|word| word == "a")
    };
    assert_eq!(limits.iter().filter(|it| !is_writable(it)).collect_vec(), [&("", ""); 0]);
    assert_eq!(computations.iter().filter(is_writable).collect_vec(), [&("", ""); 0]);
}

#[test]
fn a_proof_beside_a_freewheeling_task_rests_on_its_rate() {
    let text = "PROGRAM Count VAR n : INT; END_VAR n := MIN(n + 1, 9); END_PROGRAM
        CONFIGURATION Plant RESOURCE Cpu ON PLC
        TASK Cyclic(INTERVAL := T#10ms, PRIORITY := 1); TASK Idle(INTERVAL := T#0ms, PRIORITY := 1);
        PROGRAM one WITH Cyclic : Count; PROGRAM other WITH Idle : Count;
        END_RESOURCE END_CONFIGURATION";
    let properties = "properties: [{id: P, kind: invariant, expression: one.n = other.n}]";
    let project = Project::new(&[("p.st", text), ("props.yaml", properties)]);
    let output = project.stc(&[
        "verify",
        "p.st",
        "--props",
        "props.yaml",
        "--target",
        "codesys",
        "--timeout",
        PATIENT,
    ]);
    assert!(output.stdout.contains("an exact cycle time"), "{}", output.stdout);
}
