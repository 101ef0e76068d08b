//! The value of each operator. Constant folding, the simulator and the analyses all compute with this.

use super::{BinOp, Bits, Expr, ExprKind, MathFn, Scalar, UnOp};

const TWO_TO_63: f64 = 9_223_372_036_854_775_808.0;

impl UnOp {
    #[inline]
    pub fn eval(self, from: Scalar, to: Scalar, value: Bits) -> Bits {
        let float = |f: fn(f64) -> f64| to.of_float(f(from.to_float(value)));
        let sign = 1 << (from.bits() - 1);
        match self {
            Self::Neg if from.is_float() => value ^ sign,
            Self::Abs if from.is_float() => value & !sign,
            Self::Neg => to.wrap(value.wrapping_neg()),
            Self::Abs if from.is_signed() => to.wrap((value as i64).unsigned_abs()),
            Self::Abs | Self::Reinterpret => value,
            Self::Not => to.wrap(!value),
            Self::Cast => cast(from, to, value),
            Self::RoundEven => float(f64::round_ties_even),
            Self::RoundAway => float(f64::round),
            Self::Trunc => float(f64::trunc),
            Self::Sqrt => float(f64::sqrt),
            Self::Math(function) => float(function.function()),
        }
    }
}

#[inline]
fn cast(from: Scalar, to: Scalar, value: Bits) -> Bits {
    if !from.is_float() {
        return match to {
            Scalar::Bool => (value != 0).into(),
            Scalar::F32 if from.is_signed() => (value as i64 as f32).to_bits().into(),
            Scalar::F32 => (value as f32).to_bits().into(),
            Scalar::F64 if from.is_signed() => (value as i64 as f64).to_bits(),
            Scalar::F64 => (value as f64).to_bits(),
            _ => to.wrap(value),
        };
    }
    let number = from.to_float(value);
    match to {
        Scalar::Bool => (number != 0.0).into(),
        Scalar::F32 | Scalar::F64 => to.of_float(number),
        _ if (-TWO_TO_63..TWO_TO_63).contains(&number) => to.wrap(number as i64 as u64),
        _ if (TWO_TO_63..2.0 * TWO_TO_63).contains(&number) => to.wrap(number as u64),
        _ => 0,
    }
}

impl MathFn {
    pub fn function(self) -> fn(f64) -> f64 {
        match self {
            Self::Ln => f64::ln,
            Self::Log10 => f64::log10,
            Self::Exp => f64::exp,
            Self::Sin => f64::sin,
            Self::Cos => f64::cos,
            Self::Tan => f64::tan,
            Self::Asin => f64::asin,
            Self::Acos => f64::acos,
            Self::Atan => f64::atan,
        }
    }
}

impl BinOp {
    /// `ty` is the type of the operands.
    #[inline]
    pub fn eval(self, ty: Scalar, a: Bits, b: Bits) -> Bits {
        if ty.is_float() {
            // binary64 holds enough digits that rounding its result to binary32 equals rounding once.
            let (a, b) = (ty.to_float(a), ty.to_float(b));
            return match self {
                Self::Add => ty.of_float(a + b),
                Self::Sub => ty.of_float(a - b),
                Self::Mul => ty.of_float(a * b),
                Self::Div => ty.of_float(a / b),
                Self::Pow => ty.of_float(a.powf(b)),
                _ => self.holds(a, b).into(),
            };
        }
        let count = (b & u64::from(ty.bits() - 1)) as u32;
        let signed = ty.is_signed();
        ty.wrap(match self {
            Self::Add => a.wrapping_add(b),
            Self::Sub => a.wrapping_sub(b),
            Self::Mul => a.wrapping_mul(b),
            Self::Div | Self::Rem if b == 0 => 0,
            Self::Div if signed => (a as i64).wrapping_div(b as i64) as u64,
            Self::Div => a / b,
            Self::Rem if signed => (a as i64).wrapping_rem(b as i64) as u64,
            Self::Rem => a % b,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Shl => a << count,
            Self::Shr if signed => (a as i64 >> count) as u64,
            Self::Shr => a >> count,
            _ if signed => self.holds(a as i64, b as i64).into(),
            _ => self.holds(a, b).into(),
        })
    }

    /// The outcome of a comparison.
    #[inline]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Self::Eq => a == b,
            Self::Ne => a != b,
            Self::Lt => a < b,
            Self::Le => a <= b,
            Self::Gt => a > b,
            Self::Ge => a >= b,
            _ => false,
        }
    }
}

impl<L> Expr<L> {
    pub fn eval(&self, read: &impl Fn(&L) -> Bits) -> Bits {
        match &self.kind {
            ExprKind::Const(value) => *value,
            ExprKind::Leaf(leaf) => read(leaf),
            ExprKind::Unary(op, operand) => op.eval(operand.ty, self.ty, operand.eval(read)),
            ExprKind::Binary(op, both) => op.eval(both[0].ty, both[0].eval(read), both[1].eval(read)),
            ExprKind::Select(all) => all[if all[0].eval(read) != 0 { 1 } else { 2 }].eval(read),
        }
    }
}
