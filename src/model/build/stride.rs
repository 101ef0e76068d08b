//! The steps in which an index moves, so that a write to one field or column of every row is not taken
//! for a write to all that lies between.

use crate::ir::{BinOp, ExprKind, Scalar, UnOp};
use crate::model::{Model, Stmt, Term, VarId, walk};
use num_integer::gcd;
use rustc_hash::FxHashMap;

/// How many variables deep an index is followed.
const DEEPEST: u32 = 16;

/// The numbers that differ from `base` by a multiple of `step`.
#[derive(Clone, Copy)]
pub(super) struct Stride {
    base: i128,
    step: i128,
}

impl Stride {
    pub const ANY: Self = Self { base: 0, step: 1 };

    fn exactly(base: i128) -> Self {
        Self { base, step: 0 }
    }

    pub fn has(self, number: i128) -> bool {
        gcd(self.step, number - self.base) == self.step
    }

    fn or(self, other: Self) -> Self {
        Self { base: self.base, step: gcd(gcd(self.step, other.step), self.base - other.base) }
    }

    fn plus(self, other: Self) -> Self {
        Self { base: self.base + other.base, step: gcd(self.step, other.step) }
    }

    fn times(self, factor: i128) -> Self {
        let scaled = |part: i128| part.checked_mul(factor).filter(|it| it.unsigned_abs() < 1 << 80);
        scaled(self.base)
            .zip(scaled(self.step))
            .map_or(Self::ANY, |(base, step)| Self { base, step: step.abs() })
    }
}

pub(super) struct Strides<'a> {
    model: &'a Model,
    /// What is stored in each pointer and temporary.
    values: FxHashMap<VarId, Vec<&'a Term>>,
    known: FxHashMap<VarId, Stride>,
    depth: u32,
}

impl<'a> Strides<'a> {
    pub fn of(model: &'a Model) -> Self {
        let mut values: FxHashMap<VarId, Vec<&Term>> = FxHashMap::default();
        walk(&model.body, &mut |stmt| {
            if let Stmt::Assign(cell, value) = stmt
                && (value.ty == Scalar::U64 || model.vars[cell.var].hidden && value.ty == Scalar::I32)
            {
                values.entry(cell.var).or_default().push(value);
            }
        });
        Self { model, values, known: FxHashMap::default(), depth: 0 }
    }

    /// Takes it that no arithmetic wraps.
    pub fn term(&mut self, term: &Term) -> Stride {
        match &term.kind {
            _ if !term.ty.is_integer() => Stride::ANY,
            ExprKind::Const(bits) => Stride::exactly(term.ty.to_int(*bits)),
            ExprKind::Leaf(cell) => self.var(cell.var),
            ExprKind::Unary(UnOp::Cast, inner) => {
                let Stride { base, step } = self.term(inner);
                let is_pointer = inner.ty == Scalar::U64;
                Stride { base: if is_pointer { term.ty.to_int(term.ty.of_int(base)) } else { base }, step }
            }
            ExprKind::Binary(op, both) => {
                let constant = both[1].as_const().map(|bits| both[1].ty.to_int(bits));
                match (op, constant) {
                    (BinOp::Add, _) => self.term(&both[0]).plus(self.term(&both[1])),
                    (BinOp::Sub, _) => self.term(&both[0]).plus(self.term(&both[1]).times(-1)),
                    (BinOp::Mul, Some(factor)) => self.term(&both[0]).times(factor),
                    (BinOp::Shl, Some(count @ 0..=32)) => self.term(&both[0]).times(1 << count),
                    _ => Stride::ANY,
                }
            }
            _ => Stride::ANY,
        }
    }

    fn var(&mut self, id: VarId) -> Stride {
        if let Some(&stride) = self.known.get(&id) {
            return stride;
        }
        let Some(values) = self.values.remove(&id).filter(|_| self.depth < DEEPEST) else {
            return Stride::ANY;
        };
        let var = &self.model.vars[id];
        // Nothing is written through a null pointer, or by way of a temporary that has no value yet.
        let starts =
            var.init.iter().filter(|&&bits| bits != 0).map(|&bits| Stride::exactly(var.ty().to_int(bits)));
        let values =
            values.into_iter().filter(|value| value.ty != Scalar::U64 || value.as_const() != Some(0));
        self.depth += 1;
        let stride =
            values.map(|value| self.term(value)).chain(starts).reduce(Stride::or).unwrap_or(Stride::ANY);
        self.depth -= 1;
        self.known.insert(id, stride);
        stride
    }
}
