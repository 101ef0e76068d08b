//! The largest things that the checker takes. They keep the cost of every later stage bounded.

use super::{Checked, Checker, codes};
use crate::value::grouped;
use stc_grammar::Span;

pub(super) struct Limit {
    most: u64,
    what: &'static str,
}

pub(super) const SIZE: Limit = Limit { most: 1 << 28, what: "bytes in one type" };
pub(super) const PARTS: Limit = Limit { most: 1_000_000, what: "instances and structures in one type" };
pub(super) const TYPE_DEPTH: Limit = Limit { most: 100, what: "levels of types, each inside the next" };
pub(super) const DECLARATION_DEPTH: Limit =
    Limit { most: 500, what: "declarations that each depend on the next" };
pub(super) const CALL_DEPTH: Limit = Limit { most: 200, what: "calls, each inside the last" };
pub(super) const NESTING: Limit =
    Limit { most: 1_000, what: "overlapping jumps, or ELSIF branches that call or may fault" };
pub(super) const LISTED: Limit =
    Limit { most: 100_000, what: "rows or computed values repeated in one list" };
pub(super) const COUNTED_STRING: Limit = Limit { most: 255, what: "characters in a STRING on this target" };

impl Limit {
    pub(super) fn admit(&self, checker: &mut Checker<'_>, count: u128, span: Span) -> Checked<()> {
        if count <= self.most.into() {
            return Ok(());
        }
        checker.fail(codes::LIMIT.at(span, format!("more than {} {}", grouped(self.most), self.what)))
    }
}
