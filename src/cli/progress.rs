//! The progress line. It is drawn only where standard error is a terminal, and erased at the end.

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use std::time::Duration;

/// For work of unknown length.
pub fn line() -> ProgressBar {
    start(ProgressBar::new_spinner(), "{spinner} {elapsed:>3} {wide_msg}")
}

pub fn bar(steps: usize) -> ProgressBar {
    start(ProgressBar::new(steps as u64), "{bar:30} {pos}/{len} {elapsed:>3} {wide_msg}")
}

fn start(bar: ProgressBar, template: &str) -> ProgressBar {
    if let (false, Ok(style)) = (bar.is_hidden(), ProgressStyle::with_template(template)) {
        bar.set_style(style);
        bar.enable_steady_tick(Duration::from_millis(120));
    }
    bar.with_finish(ProgressFinish::AndClear)
}
