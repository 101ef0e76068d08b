//! The cold start: the code that runs before the first scan, and folding its results into the initial values.

use super::builder::Builder;
use super::store::{Loc, Node, index};
use crate::ir::{Start, Storage, TypeKind, Unspecified};
use crate::model::{Cell, Label, Model, Stmt, Term, VarId, reads};
use std::collections::BTreeMap;

/// Start-up code that takes more steps than this runs in the first scan, under the watchdog.
const MOST_STEPS: u64 = 5_000_000;

impl Builder<'_> {
    pub fn cold_start(&mut self) -> Vec<Stmt> {
        let program = self.store.program;
        self.nested(|builder| {
            for step in program.cold_start().chain(program.monitor.start.map(Start::Run)) {
                match step {
                    Start::Instances(id) => builder.start_instances(&builder.store.global(id)),
                    Start::Run(routine) => drop(builder.run(routine)),
                }
            }
        })
    }

    /// Runs the `start` of every instance in a value, inner ones first.
    pub fn start_instances(&mut self, loc: &Loc) {
        let program = self.store.program;
        let Some(Node::Parts { parts, name, .. }) = loc.node() else { return };
        match self.store.kind(loc) {
            Some(TypeKind::Array { element, .. }) if self.store.holds_instances(*element) => {
                let first = self.store.element(loc, index(0));
                if !self.nested(|builder| builder.start_instances(&first)).is_empty() {
                    self.repeat(index(self.store.elements(loc).0), &mut |builder, at, _| {
                        builder.start_instances(&builder.store.element(loc, at));
                    });
                }
            }
            Some(TypeKind::Struct { .. }) => {
                (0..parts.len() as u32)
                    .for_each(|number| self.start_instances(&self.store.field(loc, number)));
            }
            Some(TypeKind::Instance(pou)) => {
                for (number, member) in (0..).zip(&program.pous[*pou].members) {
                    if member.storage == Storage::Own && self.store.holds_instances(member.ty) {
                        self.start_instances(&self.store.field(loc, number));
                    }
                }
                if let Some(start) = program.pous[*pou].start {
                    self.start_instance(start, loc.clone(), name.clone());
                }
            }
            _ => {}
        }
    }
}

/// Makes the results of start-up code the initial values, and has the first scan unsettle those that a
/// proof may not rely on. Code that may fail or has no one course goes into the first scan instead.
pub(super) fn apply(model: &mut Model, start: Vec<Stmt>) {
    if start.is_empty() {
        return;
    }
    let values = model.vars.iter().map(|var| var.init.clone()).collect();
    let mut run = Run { values, unspecified: BTreeMap::new(), steps: 0 };
    let mut once = start;
    if run.list(&once).is_ok() {
        model.vars.iter_mut().zip(run.values).for_each(|(var, values)| var.init = values);
        let havoc = |((var, at), why)| Stmt::Havoc(model.element(var, at as u32), why);
        once = run.unspecified.into_iter().map(havoc).collect();
    }
    if !once.is_empty() {
        let cold = model.add_var("cold", crate::ir::Scalar::Bool, 1);
        once.push(Stmt::Assign(cold.into(), Term::bool(false)));
        model.body.insert(0, Stmt::when(model.read(cold), once));
    }
}

struct Run {
    values: Vec<Vec<u64>>,
    /// The elements whose value a proof may not rely on.
    unspecified: BTreeMap<(VarId, usize), Unspecified>,
    steps: u64,
}

enum Leave {
    Break(Label),
    GiveUp,
}

impl Run {
    fn element(&self, cell: &Cell) -> usize {
        cell.index
            .as_ref()
            .map_or(0, |index| (self.eval(index) as usize).min(self.values[cell.var.index()].len() - 1))
    }

    fn eval(&self, term: &Term) -> u64 {
        term.eval(&|cell| self.values[cell.var.index()][self.element(cell)])
    }

    fn doubt(&self, term: &Term) -> Option<Unspecified> {
        let mut why = None;
        if !self.unspecified.is_empty() {
            reads(term, &mut |cell| {
                why = why.or(self.unspecified.get(&(cell.var, self.element(cell))).copied())
            });
        }
        why
    }

    fn list(&mut self, body: &[Stmt]) -> Result<(), Leave> {
        self.steps += 1 + body.len() as u64;
        if self.steps > MOST_STEPS {
            return Err(Leave::GiveUp);
        }
        body.iter().try_for_each(|stmt| self.stmt(stmt))
    }

    fn stmt(&mut self, stmt: &Stmt) -> Result<(), Leave> {
        let mut steering = stmt.terms().skip(usize::from(matches!(stmt, Stmt::Assign(..))));
        if steering.any(|term| self.doubt(term).is_some()) {
            return Err(Leave::GiveUp);
        }
        match stmt {
            Stmt::Assign(cell, value) => {
                let (element, doubt) = (self.element(cell), self.doubt(value));
                self.values[cell.var.index()][element] = self.eval(value);
                match doubt {
                    Some(why) => self.unspecified.insert((cell.var, element), why),
                    None => self.unspecified.remove(&(cell.var, element)),
                };
                Ok(())
            }
            Stmt::Havoc(cell, why) => {
                self.unspecified.insert((cell.var, self.element(cell)), *why);
                Ok(())
            }
            Stmt::If(condition, then, otherwise) => {
                self.list(if self.eval(condition) != 0 { then } else { otherwise })
            }
            Stmt::Block(label, body) | Stmt::Loop(label, _, body) => loop {
                match self.list(body) {
                    Ok(()) if matches!(stmt, Stmt::Loop(..)) => {}
                    Err(Leave::Break(target)) if target == *label => break Ok(()),
                    other => break other,
                }
            },
            Stmt::Break(label) => Err(Leave::Break(*label)),
            Stmt::Check(holds, _) | Stmt::Assume(holds) if self.eval(holds) != 0 => Ok(()),
            _ => Err(Leave::GiveUp),
        }
    }
}
