//! Tests of the generated C, against real compilers, the simulator, MatIEC and the real ESBMC.

#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod corpus;
mod differential;
mod headers;
mod operators;

use std::path::PathBuf;
use support::compiled::Subject;

/// One of the programs beside these tests.
fn sample_path(name: &str) -> PathBuf {
    support::repository(&format!("tests/translate/programs/{name}.st"))
}

fn sample(name: &str) -> Subject {
    Subject::load(&[sample_path(name)], |_| {}).unwrap_or_else(|errors| panic!("{errors}"))
}

/// Tries an even sample of some cases, of the size in `STC_SAMPLE`, and fails with all that failed. A case
/// gives a word for how it went, and the words are counted.
fn try_sample<T: std::fmt::Debug>(cases: &[T], attempt: impl Fn(&T) -> Result<&'static str, String>) {
    let size = std::env::var("STC_SAMPLE").map_or(20, |size| size.parse().expect("STC_SAMPLE is a number"));
    let (mut counts, mut failures) = (std::collections::BTreeMap::<_, usize>::new(), Vec::new());
    for case in cases.iter().step_by(cases.len().div_ceil(size).max(1)) {
        match attempt(case) {
            Ok(word) => *counts.entry(word).or_default() += 1,
            Err(error) => failures.push(format!("{case:?}: {error}")),
        }
    }
    println!("{counts:?}");
    assert!(failures.is_empty() && !counts.is_empty(), "{} failed:\n{}", failures.len(), failures.join("\n"));
}
