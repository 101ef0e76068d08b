//! From source to verdict: stc, stc with ESBMC alone, and iec2c followed by ESBMC.

use crate::measure::{Sample, measure, median};
use crate::support::{Project, benchmarks::Variant};
use crate::{Setting, baseline};
use itertools::Itertools;
use std::collections::BTreeMap;
use std::path::Path;

/// Seconds for one task, on any route.
pub const TIMEOUT: &str = "20";

const ENGINES: [&str; 2] = ["auto", "esbmc"];

/// The ST variants of the benchmarks under a folder.
pub fn tasks(folder: &Path) -> Vec<Variant> {
    let mut all = crate::support::benchmarks::variants(folder);
    all.retain(|task| {
        task.program.is_file() && task.program.extension().is_some_and(|extension| extension == "st")
    });
    all
}

/// What decided each property of a report.
pub fn methods(run: &Sample) -> Vec<String> {
    let report: serde_json::Value = serde_json::from_str(&run.stdout).unwrap_or_default();
    let decided = report["properties"].as_array().into_iter().flatten().filter(|p| p["verdict"] != "UNKNOWN");
    decided.filter_map(|property| property["method"].as_str()).map(String::from).collect()
}

#[derive(Default)]
struct Totals {
    seconds: Vec<f64>,
    speedups: Vec<f64>,
    megabytes: f64,
    verdicts: BTreeMap<&'static str, usize>,
    methods: BTreeMap<String, usize>,
}

pub fn run(setting: &Setting) {
    let mut totals = ENGINES.map(|_| Totals::default());
    let mut baseline_seconds = Vec::new();
    println!(
        "{:44} {:9} {:>30} {:>30} {:>30} {:>8}",
        "task", "label", "stc", "--engine esbmc", "iec2c + ESBMC", "faster"
    );
    for task in tasks(&setting.suite).iter().filter(|task| setting.wants(&task.name)) {
        print!("{:44} {:9}", task.name, if task.safe { "SAFE" } else { "VIOLATION" });
        let runs = ENGINES.map(|engine| verify(task, engine));
        let theirs = baseline::verify(setting, task);
        for (run, totals) in runs.iter().zip(&mut totals) {
            print!(" {:>9} {run}", verdict(run));
            totals.add(run, theirs.as_ref().ok().map(|(_, sample)| sample));
        }
        match theirs {
            Ok((verdict, sample)) => {
                println!(" {verdict:>9} {sample} {:7.0}x", sample.seconds / runs[0].seconds);
                baseline_seconds.push(sample.seconds);
            }
            Err(reason) => println!("  {reason}"),
        }
    }
    if let Some(seconds) = median(baseline_seconds) {
        println!("\niec2c + ESBMC: median {seconds:.2} s");
    }
    ENGINES.into_iter().zip(totals).for_each(|(engine, totals)| totals.print(engine));
}

fn verify(task: &Variant, engine: &str) -> Sample {
    let project = Project::new(&[]);
    let mut stc = project.stc_command(&["verify", "--json", "--engine", engine, "--timeout", TIMEOUT]);
    measure(stc.arg(&task.program).arg("--props").arg(&task.properties))
}

pub fn verdict(run: &Sample) -> &'static str {
    match run.status {
        Some(0) => "SAFE",
        Some(1) => "VIOLATION",
        Some(3) => "UNKNOWN",
        _ => "error",
    }
}

impl Totals {
    fn add(&mut self, run: &Sample, baseline: Option<&Sample>) {
        self.seconds.push(run.seconds);
        // A quick error is no speed-up.
        let decided = matches!(run.status, Some(0 | 1));
        self.speedups.extend(baseline.map(|theirs| if decided { theirs.seconds / run.seconds } else { 0.0 }));
        self.megabytes = self.megabytes.max(run.megabytes);
        *self.verdicts.entry(verdict(run)).or_default() += 1;
        methods(run).into_iter().for_each(|method| *self.methods.entry(method).or_default() += 1);
    }

    fn print(self, engine: &str) {
        let Some(seconds) = median(self.seconds) else { return };
        println!("\n--engine {engine}: median {:.1} ms, peak memory {:.0} MB", seconds * 1e3, self.megabytes);
        let compared = self.speedups.len();
        if let Some(speedup) = median(self.speedups) {
            println!("  median speed-up: {speedup:.0}x, on the {compared} tasks that iec2c + ESBMC decides");
        }
        println!(
            "  tasks: {}",
            self.verdicts.iter().map(|(name, count)| format!("{count} {name}")).join(", ")
        );
        println!(
            "  properties: {}",
            self.methods.iter().map(|(name, count)| format!("{count} {name}")).join(", ")
        );
    }
}
