//! Seeds, and the random choices that are made from them.

use std::cell::RefCell;
use std::ops::{Range, RangeInclusive};

/// The number in an environment variable, if it is set.
pub fn setting(variable: &str) -> Option<u64> {
    let text = std::env::var(variable).ok()?;
    Some(text.parse().unwrap_or_else(|error| panic!("{variable}: {error}")))
}

/// The seeds of a test that tries `usual` of them unless it is told otherwise.
pub fn seeds(usual: u64) -> Range<u64> {
    let first = setting("STC_SEED").unwrap_or(0);
    first..first + setting("STC_COUNT").unwrap_or(usual)
}

/// A generator that is used by shared reference, so that choices can nest in one `format!`.
pub struct Dice(RefCell<fastrand::Rng>);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(fastrand::Rng::with_seed(seed)))
    }

    pub fn below(&self, count: usize) -> usize {
        self.0.borrow_mut().usize(..count)
    }

    pub fn within(&self, range: RangeInclusive<i128>) -> i128 {
        self.0.borrow_mut().i128(range)
    }

    pub fn one_in(&self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub fn pick<T: Clone>(&self, choices: &[T]) -> T {
        choices[self.below(choices.len())].clone()
    }

    /// Between `least` and `most` results of `make`, end to end.
    pub fn several(&self, least: usize, most: usize, make: impl Fn() -> String) -> String {
        (0..least + self.below(most - least + 1)).map(|_| make()).collect()
    }
}
