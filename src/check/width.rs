//! Results that depend on the width of the controller's registers.
//!
//! CODESYS computes `a + b > c` on DINT in 32 bits on some processors and in 64 on others. A run
//! wraps at 32. Where that may have happened and the result is not simply stored, a proof takes
//! what is computed from it to be any value.

use super::body::{Body, read};
use super::range::overflows;
use super::types::number;
use crate::ir::{BinOp, ExprKind, Scalar, StmtKind, Term, UnOp, Unspecified, widens};

/// The true range of a sum or product over DINT, and whether any step of it wraps.
fn survey(term: &Term) -> ((i128, i128), Term) {
    let whole = term.ty.range();
    match &term.kind {
        ExprKind::Const(bits) => ((term.ty.to_int(*bits), term.ty.to_int(*bits)), Term::bool(false)),
        ExprKind::Unary(UnOp::Cast, inner) if widens(inner.ty, term.ty) => {
            (inner.ty.range(), Term::bool(false))
        }
        ExprKind::Binary(op @ (BinOp::Add | BinOp::Sub | BinOp::Mul), operands) => {
            let [(a, left), (b, right)] = [&operands[0], &operands[1]].map(survey);
            let corners = [(a.0, b.0), (a.0, b.1), (a.1, b.0), (a.1, b.1)].map(|(a, b)| match op {
                BinOp::Add => a + b,
                BinOp::Sub => a - b,
                _ => a * b,
            });
            let range =
                corners.iter().fold((corners[0], corners[0]), |(low, high), &x| (low.min(x), high.max(x)));
            if whole.0 <= range.0 && range.1 <= whole.1 {
                (range, left.or(right))
            } else {
                (whole, left.or(right).or(overflows(*op, &operands[0], &operands[1])))
            }
        }
        _ => (whole, Term::bool(false)),
    }
}

impl Body<'_, '_> {
    /// A value that differs between controllers if the condition holds.
    pub fn doubtful(&mut self, value: Term, condition: Term) -> Term {
        if condition.as_const() == Some(0) {
            return value;
        }
        let (result, scalar) = (self.temporary(number(value.ty)), value.ty);
        self.assign(result.clone(), value);
        let anything = self.stmt(StmtKind::Unspecified(result.clone(), Unspecified::TargetDependent));
        self.when(condition, vec![anything]);
        read(&result, scalar)
    }

    /// Whether an operand has wrapped where a wider register would not have.
    pub fn has_wrapped(&self, operand: &Term) -> Term {
        if self.doubts_width && operand.ty == Scalar::I32 { survey(operand).1 } else { Term::bool(false) }
    }

    /// Casts a value that is not yet stored to a type that may be wider.
    pub fn widen(&mut self, term: Term, to: Scalar) -> Term {
        let wrapped =
            if to.bits() > 32 || to.is_float() { self.has_wrapped(&term) } else { Term::bool(false) };
        self.doubtful(term.cast(to), wrapped)
    }

    /// A pointer as an integer. Only a 32-bit controller can hold one in fewer bits than stc does.
    pub fn pointer_bits(&mut self, pointer: Term, to: Scalar) -> Term {
        self.doubtful(pointer.cast(to), Term::bool(to.bits() < 64))
    }
}
