//! Traces which setpoints each value is a copy of, or is computed from.

use super::super::flow::{home, sources};
use super::{Limits, note};
use crate::ir::{BinOp, ExprKind, Scalar};
use crate::model::{Cell, Stmt, Term, VarId, choices, reads};
use crate::plant::store::{Home, MEMORY};
use itertools::Itertools;

/// A cell of a variable that may be a setpoint. An element of `None` is any.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Setpoint(VarId, Option<u32>);

impl Setpoint {
    pub(super) fn of(cell: &Cell) -> Self {
        Self(cell.var, cell.element())
    }

    pub(super) fn home(self) -> Home {
        (self.0, self.1.filter(|_| self.0 == MEMORY))
    }

    pub(super) fn may_be(self, other: Self) -> bool {
        self.0 == other.0 && self.1.zip(other.1).is_none_or(|(one, other)| one == other)
    }
}

/// How a value depends on a setpoint.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Origin {
    CopyOf(Setpoint),
    ComputedFrom(Setpoint),
}

/// The cells that a value is a plain copy of.
pub(super) fn copied(value: &Term) -> Vec<&Cell> {
    let (mut cells, mut is_plain) = (Vec::new(), true);
    sources(value, false, &mut |cell, is_masked| {
        cells.push(cell);
        is_plain &= !is_masked;
    });
    if is_plain { cells } else { Vec::new() }
}

/// The cells that a value is a copy of, or is worked out from with constants alone, as in `ABS(x)` or `x / 5 * 5`.
/// A difference of two variables is none: `IF now - last > period THEN last := now` is no limit on `last`.
pub(super) fn scaled(value: &Term) -> Vec<&Cell> {
    match &value.kind {
        _ if value.ty == Scalar::Bool => Vec::new(),
        ExprKind::Unary(_, inner) => scaled(inner),
        ExprKind::Select(all) => all[1..].iter().flat_map(scaled).collect(),
        ExprKind::Binary(BinOp::Add | BinOp::Sub | BinOp::Mul | BinOp::Div, both)
            if both.iter().any(|it| it.as_const().is_some()) =>
        {
            both.iter().flat_map(scaled).collect()
        }
        _ => copied(value),
    }
}

impl Limits<'_> {
    fn origins_of_cell(&self, cell: &Cell) -> impl Iterator<Item = Origin> {
        let own = self.setpoints.contains(&home(cell)).then(|| Origin::CopyOf(Setpoint::of(cell)));
        self.origins.get(&home(cell)).into_iter().flatten().copied().chain(own)
    }

    fn origins_of(&self, value: &Term) -> Vec<Origin> {
        let mut origins = Vec::new();
        choices(value, &mut |choice| {
            let copied = copied(choice);
            origins.extend(copied.iter().flat_map(|cell| self.origins_of_cell(cell)));
            let operands = copied.iter().filter_map(|cell| cell.index.as_deref());
            for operand in operands.chain(copied.is_empty().then_some(choice)) {
                let computed = |(Origin::CopyOf(it) | Origin::ComputedFrom(it))| Origin::ComputedFrom(it);
                reads(operand, &mut |cell| origins.extend(self.origins_of_cell(cell).map(computed)));
            }
        });
        origins
    }

    /// The setpoints that a value is a copy or a scaling of.
    pub(super) fn setpoints_in(&self, value: &Term) -> Vec<Setpoint> {
        let of_cell = |cell: &Cell| {
            let copies = self.origins_of_cell(cell).filter_map(|origin| match origin {
                Origin::CopyOf(setpoint) => Some(setpoint),
                Origin::ComputedFrom(_) => None,
            });
            copies.chain(self.scalings.get(&home(cell)).into_iter().flatten().copied()).collect_vec()
        };
        scaled(value).into_iter().flat_map(of_cell).unique().collect()
    }

    pub(super) fn is_computed_from(&self, value: &Term, setpoint: Setpoint) -> bool {
        self.origins_of(value).iter().any(|it| matches!(it, Origin::ComputedFrom(it) if it.may_be(setpoint)))
    }

    /// Notes where the value that a statement stores comes from.
    pub(super) fn trace(&mut self, stmt: &Stmt) {
        let Stmt::Assign(cell, value) = stmt else { return };
        if self.setpoints.contains(&home(cell)) {
            if self.is_computed_from(value, Setpoint::of(cell)) {
                self.stepped.insert(home(cell));
            }
        } else if value.ty != Scalar::Bool {
            let origins = self.origins_of(value);
            if !origins.is_empty() {
                note(self.origins.entry(home(cell)).or_default(), origins);
                let setpoints = self.setpoints_in(value);
                note(self.scalings.entry(home(cell)).or_default(), setpoints);
            }
        }
    }
}
