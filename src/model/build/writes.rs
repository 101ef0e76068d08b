//! Whether the code gives a leaf a value of its own, or at most puts it back to its initial one.
//!
//! The answer only chooses between state and input, so a guess errs towards an input.

use super::store::{MEMORY, OBJECT_END};
use super::stride::{Stride, Strides};
use crate::ir::{BinOp, Bits, ExprKind, Scalar, UnOp};
use crate::model::ranges::{Precision, analyse};
use crate::model::{Cell, Model, Port, Stmt, Term, Traits, VarId, replace_cells, unwidened, walk};
use rustc_hash::{FxHashMap, FxHashSet};
use std::sync::Arc;

/// The effort spent on the indices of writes, and the largest model that it is spent on. Beyond either, a
/// write at a variable index is no evidence that any one element is written.
const FUEL: u64 = 3_000_000;
const MOST_STATEMENTS: u64 = 300_000;
/// How many variables a stored value is followed back through.
const MOST_SOURCES: usize = 32;
/// How many of stc's own temporaries deep an expression is written out.
const DEEPEST_TEMPORARY: u32 = 4;

/// What the code stores in a leaf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stored {
    Nothing,
    InitialValue,
    Other,
}

struct Write {
    cell: Cell,
    value: Term,
    first: u32,
    last: u32,
    stride: Stride,
    guard: Option<usize>,
    /// It shows that the scans write what it reaches, which the cold start and an unknown index do not.
    is_evidence: bool,
}

impl Write {
    fn reaches(&self, cell: &Cell) -> bool {
        cell.element().is_none_or(|at| (self.first..=self.last).contains(&at) && self.stride.has(at.into()))
    }
}

/// A condition under which statements run, inside another.
struct Guard {
    holds: Term,
    outer: Option<usize>,
}

pub(super) struct Writes {
    all: FxHashMap<VarId, Vec<Write>>,
    guards: Vec<Guard>,
    /// The variables that may be inputs, and those that a proof lets take any value.
    open: FxHashSet<VarId>,
}

impl Writes {
    /// `cells` are those that may be inputs. The first `starting` statements are the cold start.
    pub fn of(model: &Model, cells: &[Cell], undecided: &FxHashSet<VarId>, starting: usize) -> Self {
        let mut indexed = false;
        walk(&model.body, &mut |stmt| {
            indexed |=
                stmt.target().is_some_and(|cell| cell.element().is_none() && undecided.contains(&cell.var))
        });
        // The ranges of indices are those of a model in which every candidate is an input.
        let port = |cell: &Cell| Port {
            input: 0,
            var: cell.var,
            element: cell.element().unwrap_or(0),
            writable: true,
            domain: Arc::from([]),
        };
        let trial = (indexed && model.size() <= MOST_STATEMENTS)
            .then(|| Model { ports: cells.iter().map(port).collect(), ..model.clone() });
        let analysis = trial
            .as_ref()
            .and_then(|trial| analyse(trial, &Traits::of(trial), Precision::PLAIN, FUEL, &|| false));
        let model = trial.as_ref().unwrap_or(model);
        let mut strides = indexed.then(|| Strides::of(model));
        let object = |byte: u32| model.vars[OBJECT_END].init.partition_point(|&end| end <= byte.into());
        let (mut all, mut guards) = (FxHashMap::<VarId, Vec<Write>>::default(), Vec::new());
        let mut open: FxHashSet<VarId> = cells.iter().map(|cell| cell.var).chain([MEMORY]).collect();
        for (number, stmt) in model.body.iter().enumerate() {
            guarded(stmt, None, &mut guards, &mut |stmt, guard| {
                let Stmt::Assign(cell, value) = stmt else {
                    return open.extend(stmt.target().map(|cell| cell.var));
                };
                let reached = analysis.as_ref().and_then(|it| it.findings.elements.get(&stmt.identity()));
                let whole = (0, model.vars[cell.var].init.len() as u32 - 1);
                let (first, last) = cell.element().map(|at| (at, at)).or(reached.copied()).unwrap_or(whole);
                // A pointer that may be anywhere is no evidence that any one variable is written.
                if cell.var == MEMORY && object(first) != object(last) {
                    return;
                }
                let stride = strides.as_mut().zip(cell.index.as_deref());
                let stride = stride.map_or(Stride::ANY, |(strides, index)| strides.term(index));
                let is_evidence = number >= starting && (analysis.is_some() || cell.element().is_some());
                let (cell, value) = (cell.clone(), value.clone());
                all.entry(cell.var).or_default().push(Write {
                    cell,
                    value,
                    first,
                    last,
                    stride,
                    guard,
                    is_evidence,
                });
            });
        }
        Self { all, guards, open }
    }

    /// What the scans store in each cell of one leaf, or in one bit of it.
    pub fn stored(
        &self,
        model: &Model,
        carriers: &FxHashSet<VarId>,
        leaf: &[Cell],
        bit: Option<u8>,
    ) -> Vec<Stored> {
        Vec::from_iter(leaf.iter().map(|cell| {
            let init = initial(model, cell);
            let mut trace = Trace { writes: self, model, carriers, leaf, cell, init, seen: vec![cell.var] };
            let writes = self.reaching(cell).filter(|write| write.is_evidence);
            let writes = writes.filter(|write| bit.is_none_or(|bit| !keeps_bit(model, write, bit)));
            most(writes.map(|write| trace.write(write)))
        }))
    }

    fn reaching<'a>(&'a self, cell: &'a Cell) -> impl Iterator<Item = &'a Write> {
        self.all.get(&cell.var).into_iter().flatten().filter(|write| write.reaches(cell))
    }

    /// Whether one variable is also copied into another that is copied into it.
    fn hands_back(&self, var: VarId, source: VarId) -> bool {
        let is_var = |write: &Write| matches!(&write.value.kind, ExprKind::Leaf(cell) if cell.var == var);
        self.all.get(&source).is_some_and(|writes| writes.iter().any(is_var))
    }
}

/// Visits each statement that holds no others, with its innermost guard.
fn guarded(
    stmt: &Stmt,
    outer: Option<usize>,
    guards: &mut Vec<Guard>,
    visit: &mut impl FnMut(&Stmt, Option<usize>),
) {
    visit(stmt, outer);
    for (arm, body) in stmt.children().into_iter().enumerate().filter(|(_, body)| !body.is_empty()) {
        let mut guard = outer;
        if let Stmt::If(condition, ..) = stmt {
            let holds = if arm == 0 { condition.clone() } else { condition.clone().negate() };
            guard = Some(guards.len());
            guards.push(Guard { holds, outer });
        }
        body.iter().for_each(|inner| guarded(inner, guard, guards, visit));
    }
}

fn most(all: impl Iterator<Item = Stored>) -> Stored {
    itertools::Itertools::take_while_inclusive(all, |&stored| stored != Stored::Other)
        .max()
        .unwrap_or(Stored::Nothing)
}

fn initial(model: &Model, cell: &Cell) -> Bits {
    model.vars[cell.var].init.get(cell.element().unwrap_or(0) as usize).copied().unwrap_or(0)
}

/// Whether a write to a byte leaves one bit as it was, with all else that it reads at either extreme.
fn keeps_bit(model: &Model, write: &Write, bit: u8) -> bool {
    [(0, 0), (0, !0), (!0, 0), (!0, !0)].into_iter().all(|(own, others): (Bits, Bits)| {
        let read =
            |cell: &Cell| model.vars[cell.var].ty().wrap(if *cell == write.cell { own } else { others });
        (write.value.eval(&read) ^ own) >> bit & 1 == 0
    })
}

/// Follows what is stored in one cell of a leaf back to where it comes from.
struct Trace<'a> {
    writes: &'a Writes,
    model: &'a Model,
    /// The copies that VAR_IN_OUT passes in and out.
    carriers: &'a FxHashSet<VarId>,
    leaf: &'a [Cell],
    cell: &'a Cell,
    init: Bits,
    seen: Vec<VarId>,
}

impl Trace<'_> {
    /// A write that cannot move the leaf from its initial value only tidies up after the outside world.
    fn write(&mut self, write: &Write) -> Stored {
        let stored = self.value(&write.value, self.cell, &write.cell);
        let is = |term: &Term, bits| self.at_rest(term, write, DEEPEST_TEMPORARY).as_const() == Some(bits);
        let guards = &self.writes.guards;
        let mut around = std::iter::successors(write.guard, |&guard| guards[guard].outer);
        if stored == Stored::Other
            && (is(&write.value, self.init) || around.any(|at| is(&guards[at].holds, 0)))
        {
            return Stored::InitialValue;
        }
        stored
    }

    /// An expression as it is while the leaf has its initial value.
    fn at_rest(&self, term: &Term, write: &Write, depth: u32) -> Term {
        replace_cells(term, &mut |ty, cell| {
            let var = &self.model.vars[cell.var];
            match self.writes.all.get(&cell.var).map(Vec::as_slice) {
                _ if cell == write.cell => Term::constant(ty, self.init),
                _ if self.leaf.contains(&cell) => Term::constant(ty, initial(self.model, &cell)),
                Some([only])
                    if depth > 0 && var.hidden && var.is_scalar() && only.value.as_const().is_none() =>
                {
                    self.at_rest(&only.value, write, depth - 1)
                }
                _ => Term::leaf(ty, cell),
            }
        })
    }

    /// `cell` is the one that is asked about, and `target` the one that the statement names.
    fn value(&mut self, value: &Term, cell: &Cell, target: &Cell) -> Stored {
        match &unwidened(value).kind {
            ExprKind::Const(bits) if *bits == self.init => Stored::InitialValue,
            ExprKind::Leaf(source) if source == cell || source == target => Stored::Nothing,
            ExprKind::Leaf(source) if source.var != cell.var => self.copy(source, cell, target),
            ExprKind::Unary(UnOp::Cast, inner) if self.init == 0 => {
                self.value(inner, cell, target).max(Stored::InitialValue)
            }
            ExprKind::Select(all) => most(all[1..].iter().map(|choice| self.value(choice, cell, target))),
            // `command := command AND NOT done` can only clear it.
            ExprKind::Binary(op @ (BinOp::And | BinOp::Or), both)
                if self.init == u64::from(*op == BinOp::Or)
                    && (*op == BinOp::And || value.ty == Scalar::Bool) =>
            {
                let own = |side: &&Term| matches!(&unwidened(side).kind, ExprKind::Leaf(it) if it == cell || it == target);
                if both.iter().any(|side| own(&side)) { Stored::InitialValue } else { Stored::Other }
            }
            _ => Stored::Other,
        }
    }

    /// What a copy from another variable brings.
    fn copy(&mut self, source: &Cell, cell: &Cell, target: &Cell) -> Stored {
        let writes = self.writes;
        let hands_back = writes.hands_back(cell.var, source.var);
        let is_carrier = hands_back && self.carriers.contains(&source.var);
        // The second is the copy into a carrier from another of its callers.
        if self.seen.contains(&source.var) || hands_back && !is_carrier && self.carriers.contains(&cell.var) {
            return Stored::Nothing;
        }
        if !is_carrier && (writes.open.contains(&source.var) || self.seen.len() > MOST_SOURCES) {
            return Stored::Other;
        }
        self.seen.push(source.var);
        let elements =
            self.counterparts(source, cell, is_carrier, is_carrier || source.index == target.index);
        let init = &self.model.vars[source.var].init;
        let starts_alike = |&at: &u32| init.get(at as usize) == Some(&self.init);
        if !is_carrier && (elements.len() > MOST_SOURCES || !elements.iter().all(starts_alike)) {
            return Stored::Other;
        }
        let least = if is_carrier { Stored::Nothing } else { Stored::InitialValue };
        let stored = elements.into_iter().map(|at| {
            let source = self.model.element(source.var, at);
            most(writes.reaching(&source).map(|write| self.value(&write.value, &source, &write.cell)))
        });
        most(stored).max(least)
    }

    /// The elements of the source that a copy may bring to a cell, up to one more than are followed. Of
    /// two arrays that are copied `in_step`, the shorter is a row of the longer.
    fn counterparts(&self, source: &Cell, cell: &Cell, is_carrier: bool, in_step: bool) -> Vec<u32> {
        let length = |cell: &Cell| self.model.vars[cell.var].init.len() as u32;
        let row = if in_step { length(source).min(length(cell)) } else { 1 };
        match source.element() {
            Some(at) if !(is_carrier && length(source) == length(cell)) => vec![at],
            _ => {
                let first = cell.element().unwrap_or(0) % row;
                (first..length(source)).step_by(row as usize).take(MOST_SOURCES + 1).collect()
            }
        }
    }
}
