//! Tests of the generated C, against real compilers, the simulator, MatIEC and the real ESBMC.

#[path = "../support/mod.rs"]
mod support;

mod agreement;
mod headers;
mod operators;

use support::compiled::Subject;

/// One of the programs beside these tests.
fn sample(name: &str) -> Subject {
    let path = support::repository(&format!("tests/translate/programs/{name}.st"));
    Subject::load(&[path], |_| {}).unwrap_or_else(|errors| panic!("{errors}"))
}
