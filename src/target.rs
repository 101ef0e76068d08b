//! The controllers that stc knows, and every way in which they differ.

use crate::ir::{Scalar, UnOp};
use stc_grammar::ast::TimeKind;

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Target {
    Matiec,
    Codesys,
}

impl Target {
    pub fn name(self) -> &'static str {
        match self {
            Self::Matiec => "matiec",
            Self::Codesys => "codesys",
        }
    }

    /// A mistake in a POU that nothing uses keeps the project from building.
    pub fn compiles_unused_pous(self) -> bool {
        self == Self::Matiec
    }

    /// A task of higher priority interrupts one of lower.
    pub fn preempts(self) -> bool {
        self == Self::Codesys
    }

    /// `%IX0.0` is a bit of `%IB0`.
    pub fn addresses_overlap(self) -> bool {
        self == Self::Codesys
    }

    /// Plain `AND` and `OR` on BOOL skip their right side where the left decides.
    pub fn short_circuits(self) -> bool {
        self == Self::Matiec
    }

    /// `SEL` and `MUX` evaluate only the input that they pick.
    pub fn selects_lazily(self) -> bool {
        self == Self::Codesys
    }

    /// REAL division by zero and the logarithm of zero fault, and do not give an infinity.
    pub fn traps_floats(self) -> bool {
        self == Self::Codesys
    }

    /// `DIV` by zero and `MUX` past its inputs give zero and clear ENO. Otherwise the first faults
    /// and the second picks the last input.
    pub fn clears_eno(self) -> bool {
        self == Self::Matiec
    }

    /// EN is an input like any other, which an instance keeps between calls and a POU may declare.
    /// Otherwise it belongs to one call, and a declared EN or ENO has no special meaning.
    pub fn stores_en(self) -> bool {
        self == Self::Matiec
    }

    /// `LIMIT` tests its lower limit first. This shows where the limits cross, and with NaN.
    pub fn limits_from_below(self) -> bool {
        self == Self::Matiec
    }

    /// DINT is computed in 32 bits on some of its controllers, and in 64 on others.
    pub fn varies_in_width(self) -> bool {
        self == Self::Codesys
    }

    /// How a REAL becomes an integer.
    pub fn rounding(self) -> UnOp {
        match self {
            Self::Matiec => UnOp::RoundEven,
            Self::Codesys => UnOp::RoundAway,
        }
    }

    /// Every controller gives the same integer for a REAL that is out of range.
    pub fn defines_real_overflow(self) -> bool {
        self == Self::Matiec
    }

    /// `TRUNC` gives whichever integer type its context needs, and not DINT.
    pub fn overloads_trunc(self) -> bool {
        self == Self::Matiec
    }

    /// How a time type is held, and the nanoseconds in one count. `long` is for LTIME and its kin.
    pub fn time(self, kind: TimeKind, long: bool) -> (Scalar, i64) {
        match (self, kind) {
            (Self::Matiec, _) => (Scalar::I64, 1),
            (Self::Codesys, _) if long => (Scalar::U64, 1),
            (Self::Codesys, TimeKind::Duration | TimeKind::TimeOfDay) => (Scalar::U32, 1_000_000),
            (Self::Codesys, TimeKind::Date | TimeKind::DateAndTime) => (Scalar::U32, 1_000_000_000),
        }
    }

    /// Times are seconds and nanoseconds in memory, and seconds when converted to a number.
    pub fn has_timespec(self) -> bool {
        self == Self::Matiec
    }

    /// The counter of a FOR wraps at the end of its type, and does not end the loop there.
    pub fn wraps_counters(self) -> bool {
        self == Self::Codesys
    }

    /// A FOR whose step is zero tests its limit as one that counts up does, and not as one that counts down.
    pub fn counts_up_by_zero(self) -> bool {
        self == Self::Codesys
    }

    /// Every controller gives the same result for a shift by the width of a register or more.
    pub fn defines_long_shifts(self) -> bool {
        self == Self::Matiec
    }

    /// The first call of a chart enters its initial steps, which are otherwise active before it.
    pub fn enters_initial_steps(self) -> bool {
        self == Self::Codesys
    }

    /// The capacity of a STRING that states none.
    pub fn string_capacity(self) -> u32 {
        match self {
            Self::Matiec => 126,
            Self::Codesys => 80,
        }
    }

    /// A string holds its length, and does not end at a zero.
    pub fn counts_strings(self) -> bool {
        self == Self::Matiec
    }

    /// How an enumeration that names no base type is held.
    pub fn enumeration(self) -> Scalar {
        match self {
            Self::Matiec => Scalar::I32,
            Self::Codesys => Scalar::I16,
        }
    }

    /// A value of one enumeration is accepted, with a warning, where another is needed.
    pub fn mixes_enumerations(self) -> bool {
        self == Self::Codesys
    }

    /// An enumeration or subrange that includes zero starts there, and not at its first value.
    pub fn starts_at_zero(self) -> bool {
        self == Self::Codesys
    }

    /// A store to a subrange is clamped to it.
    pub fn clamps_subranges(self) -> bool {
        self == Self::Matiec
    }

    /// Functions named `CheckBounds`, `CheckDivDInt` and so on are called wherever they apply.
    pub fn calls_implicit_checks(self) -> bool {
        self == Self::Codesys
    }

    /// VAR_IN_OUT is a reference, and is not copied in and out.
    pub fn passes_by_reference(self) -> bool {
        self == Self::Codesys
    }

    /// A pragma among statements is C, and not a remark.
    pub fn has_inline_c(self) -> bool {
        self == Self::Matiec
    }
}
