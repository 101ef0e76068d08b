//! The C that the generated files bring with them, so that they need nothing of one library's own.

use super::emitter::Emitter;

#[derive(Clone, Copy, Debug)]
pub enum Support {
    Timespec,
    View,
    Loop,
    LoopBound,
    Checks,
    CountedText,
    EndedText,
    ClearText,
    Splice,
    Pointers,
    Overlap,
}

impl Support {
    fn text(self) -> &'static str {
        match self {
            Self::Timespec => include_str!("../../runtime/support/timespec.h"),
            Self::View => include_str!("../../runtime/support/view.h"),
            Self::Loop => include_str!("../../runtime/support/loop.h"),
            Self::LoopBound => include_str!("../../runtime/support/loop_bound.h"),
            Self::Checks => include_str!("../../runtime/support/checks.h"),
            Self::CountedText => include_str!("../../runtime/support/counted_text.h"),
            Self::EndedText => include_str!("../../runtime/support/ended_text.h"),
            Self::ClearText => include_str!("../../runtime/support/clear_text.h"),
            Self::Splice => include_str!("../../runtime/support/splice.h"),
            Self::Overlap => include_str!("../../runtime/support/overlap.h"),
            Self::Pointers => include_str!("../../runtime/support/pointers.h"),
        }
    }
}

pub const FAULTS_H: &str = include_str!("../../runtime/support/faults.h");
pub const FAULTS_C: &str = include_str!("../../runtime/support/faults.c");
pub const POINTERS_C: &str = include_str!("../../runtime/support/pointers.c");
pub const WARNINGS: &str = include_str!("../../runtime/support/warnings.h");

impl Emitter<'_> {
    /// Has `POUS.h` carry a piece of support.
    pub fn require(&self, support: Support) {
        let text = support.text();
        let title = text.lines().next().unwrap_or_default();
        self.printer.define(title, || format!("\n{text}\n"));
    }
}
