//! Reads ESBMC's verdict and trace. Whatever is not plainly a verdict is a failure, never a pass.

use super::{Answer, Counterexample};
use itertools::Itertools;
use std::process::ExitStatus;

/// The answer of a run that has ended, or why there is none.
pub fn read(output: &str, status: ExitStatus) -> Result<Answer, String> {
    let verdicts: Vec<_> = output
        .lines()
        .filter_map(|line| line.strip_prefix("VERIFICATION "))
        .map(str::trim)
        .unique()
        .collect();
    let error = output.lines().find_map(|line| line.strip_prefix("ERROR: "));
    match (verdicts.as_slice(), status.code(), error) {
        (["SUCCESSFUL"], Some(0), None) => Ok(Answer::Holds),
        (["FAILED"], Some(1), _) => {
            counterexample(output).map(Answer::Fails).ok_or_else(|| "it named no violated claim".into())
        }
        (["UNKNOWN"], Some(0 | 1), None) | ([], Some(1), Some("Timed out")) => Ok(Answer::OutOfTime),
        ([], ..) if !status.success() && ran_out_of_memory(output) => Ok(Answer::OutOfMemory),
        ([], ..) => Err(format!("it ended without one ({status})")),
        (["SUCCESSFUL"], Some(0), Some(_)) => Err("it reported both an error and a pass".into()),
        (said, ..) => Err(format!("it said {}, but ended with {status}", said.iter().take(3).join(" and "))),
    }
}

/// The line that names the build.
pub fn banner(output: &str) -> Option<&str> {
    output.lines().find(|line| line.starts_with("ESBMC version "))
}

/// ESBMC, its solvers and the C++ runtime each have their own words for it.
fn ran_out_of_memory(output: &str) -> bool {
    let output = output.to_ascii_lowercase();
    ["out of memory", "bad_alloc", "cannot allocate memory"].iter().any(|words| output.contains(words))
}

fn counterexample(output: &str) -> Option<Counterexample> {
    let (trace, violated) = output.split_once("\nViolated property:")?;
    let trace = trace.rsplit_once("[Counterexample]").map_or(trace, |(_, states)| states);
    let claim = violated.lines().skip(1).map(str::trim).find(|line| !is_location(line))?;
    Some(Counterexample {
        claim: claim.to_owned(),
        assignments: trace.lines().filter_map(assignment).collect(),
    })
}

fn is_location(line: &str) -> bool {
    line.starts_with("file ") && line.contains(" line ")
}

/// Reads `  count = -3 (11111101)`, or `  armed = 1` for a Boolean. The decimal form of a float is rounded.
fn assignment(line: &str) -> Option<(String, u64)> {
    let (target, value) = line.strip_prefix("  ")?.split_once(" = ")?;
    let bits = match value.trim_end() {
        "0" | "FALSE" | "false" => 0,
        "1" | "TRUE" | "true" => 1,
        value => {
            let (_, binary) = value.strip_suffix(')')?.rsplit_once(" (")?;
            u64::from_str_radix(&binary.replace(' ', ""), 2).ok()?
        }
    };
    Some((target.to_owned(), bits))
}
