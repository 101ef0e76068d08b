//! Intervals of floats. Rounding is monotonic, so the ends of a result come from the ends of the operands.

use super::Range;
use crate::ir::{BinOp, MathFn, Scalar, UnOp};

/// The numbers from `low` to `high`, none if `low` is the greater, and perhaps NaN. The two zeros are
/// not told apart.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reals {
    pub low: f64,
    pub high: f64,
    pub nan: bool,
}

const INFINITY: f64 = f64::INFINITY;

impl Reals {
    pub const ALL: Self = Self { low: -INFINITY, high: INFINITY, nan: true };
    pub const NAN: Self = Self { low: INFINITY, high: -INFINITY, nan: true };
    const NONE: Self = Self { nan: false, ..Self::NAN };

    pub fn only(value: f64) -> Self {
        if value.is_nan() { Self::NAN } else { Self { low: value, high: value, nan: false } }
    }

    pub fn has_numbers(self) -> bool {
        self.low <= self.high
    }

    fn holds(self, value: f64) -> bool {
        self.low <= value && value <= self.high
    }

    fn is_unbounded(self) -> bool {
        self.holds(INFINITY) || self.holds(-INFINITY)
    }

    pub(super) fn join(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), nan: self.nan || other.nan }
    }

    pub(super) fn meet(self, other: Self) -> Option<Self> {
        let both = Self {
            low: self.low.max(other.low),
            high: self.high.min(other.high),
            nan: self.nan && other.nan,
        };
        if both.has_numbers() { Some(both) } else { both.nan.then_some(Self::NAN) }
    }

    pub(super) fn unary(self, op: UnOp, from: Scalar, to: Scalar) -> Range {
        let apply = |value: f64| Range::only(to, op.eval(from, to, from.of_float(value)));
        let ends = |low: f64, high: f64| apply(low).join(apply(high));
        let Self { low, high, nan } = self;
        let numbers = match op {
            UnOp::Reinterpret => return Range::full(to),
            _ if !self.has_numbers() => return apply(f64::NAN),
            _ if low == high => apply(low),
            UnOp::Cast if to == Scalar::Bool => Range::truth(self.holds(0.0), true),
            UnOp::Cast if to.is_integer() => {
                let whole = Range::Ints(low as i128, high as i128);
                if whole.fits(Scalar::I64) { whole.wrapped(to) } else { Range::full(to) }
            }
            UnOp::Abs if self.holds(0.0) => ends(low, high).join(apply(0.0)),
            UnOp::Sqrt => ends(low, high).join(apply(low.max(0.0).min(high))),
            UnOp::Math(MathFn::Sin | MathFn::Cos) => {
                Range::Reals(Self { low: -1.0, high: 1.0, nan: self.is_unbounded() })
            }
            UnOp::Math(MathFn::Exp) => Range::Reals(Self { low: 0.0, high: INFINITY, nan: false }),
            UnOp::Math(_) => Range::full(to),
            _ => ends(low, high),
        };
        if nan { numbers.join(apply(f64::NAN)) } else { numbers }
    }

    pub(super) fn binary(self, op: BinOp, ty: Scalar, other: Self) -> Range {
        let nan = self.nan || other.nan;
        let numbers = self.has_numbers() && other.has_numbers();
        if op.compares() {
            let may = |op: BinOp| numbers && self.may_compare(op, other);
            return Range::truth(
                may(op.negated()) || nan && op != BinOp::Ne,
                may(op) || nan && op == BinOp::Ne,
            );
        }
        if op == BinOp::Pow || op == BinOp::Div && other.holds(0.0) {
            return Range::full(ty);
        }
        let mut result = Self { nan, ..Self::NONE };
        if numbers {
            for (a, b) in [
                (self.low, other.low),
                (self.low, other.high),
                (self.high, other.low),
                (self.high, other.high),
            ] {
                result = result.join(Self::only(ty.to_float(op.eval(ty, ty.of_float(a), ty.of_float(b)))));
            }
            // Zero times infinity, and zero from a division by it, can lie between the ends.
            let vanishes = op == BinOp::Mul
                && (self.holds(0.0) && other.is_unbounded() || other.holds(0.0) && self.is_unbounded());
            if vanishes || op == BinOp::Div && other.is_unbounded() {
                result = result.join(Self { nan: vanishes, ..Self::only(0.0) });
            }
        }
        Range::Reals(result)
    }

    fn may_compare(self, op: BinOp, other: Self) -> bool {
        match op {
            BinOp::Eq => self.low <= other.high && other.low <= self.high,
            BinOp::Ne => self.low != other.high || self.high != other.low,
            BinOp::Lt | BinOp::Le => op.holds(self.low, other.high),
            _ => op.holds(self.high, other.low),
        }
    }

    /// The values of type `ty` for which `value op other` can have this outcome.
    pub(super) fn comparing(op: BinOp, outcome: bool, other: Self, ty: Scalar) -> Self {
        let nan = outcome == (op == BinOp::Ne);
        if nan && other.nan {
            return Self::ALL;
        }
        let step = |value: f64, up: bool| match (ty, up) {
            (Scalar::F32, true) => (value as f32).next_up().into(),
            (Scalar::F32, false) => (value as f32).next_down().into(),
            (_, true) => value.next_up(),
            (_, false) => value.next_down(),
        };
        let (low, high) = match if outcome { op } else { op.negated() } {
            BinOp::Eq => (other.low, other.high),
            BinOp::Lt => (-INFINITY, step(other.high, false)),
            BinOp::Le => (-INFINITY, other.high),
            BinOp::Gt => (step(other.low, true), INFINITY),
            BinOp::Ge => (other.low, INFINITY),
            _ => (-INFINITY, INFINITY),
        };
        Self { low, high, nan }
    }
}
