//! Finds the tests of setpoints on which a statement depends, be it directly or through flags, error codes and timers.

use super::super::flow::home;
use super::super::sequences::initial;
use super::origins::Setpoint;
use super::{Limits, note};
use crate::ir::{BinOp, Bits, ExprKind, Scalar, UnOp};
use crate::model::{Cell, Term, choices, reads, replace_cells, subterms};
use crate::plant::store::MEMORY;

/// What a setpoint is compared with.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Bound {
    /// Anything, for equality. What depends on such a test is no limit.
    Equal,
    Constant,
    Variable,
    /// A variable that is limited by this one in turn.
    Mutual,
}

/// A comparison of a setpoint, or of a copy or a scaling of it, on which a statement depends.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Test<'a> {
    pub setpoint: Setpoint,
    pub kind: Bound,
    pub own: &'a Term,
    pub bound: &'a Term,
}

/// A flag, an error code or a count that a test raises from its value at rest, as in `IF setpoint > most THEN error := 1`.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Signal<'a> {
    rest: Bits,
    test: Test<'a>,
}

/// The tests of each condition around a statement, the innermost last.
pub(super) type Guards<'a> = Vec<Vec<Test<'a>>>;

impl<'a> Limits<'a> {
    fn tests(&self, condition: &'a Term) -> Vec<Test<'a>> {
        let mut tests = Vec::new();
        subterms(condition, &mut |part| match &part.kind {
            ExprKind::Leaf(cell) => tests.extend(self.flags.get(&home(cell)).into_iter().flatten()),
            ExprKind::Binary(
                op @ (BinOp::Lt | BinOp::Le | BinOp::Gt | BinOp::Ge | BinOp::Eq | BinOp::Ne),
                both,
            ) => {
                for (own, bound) in [(&both[0], &both[1]), (&both[1], &both[0])] {
                    for setpoint in self.setpoints_in(own) {
                        let Some(ring) = self.limited_ring(setpoint.home()) else { continue };
                        let kind = match op {
                            BinOp::Eq | BinOp::Ne => Bound::Equal,
                            _ if bound.as_const().is_some() => Bound::Constant,
                            _ if [own, bound].iter().all(|it| self.ring_of(it) == Some(ring)) => {
                                Bound::Mutual
                            }
                            _ => Bound::Variable,
                        };
                        tests.push(Test { setpoint, kind, own, bound });
                    }
                }
            }
            _ => {}
        });
        tests
    }

    /// The tests whose signals, once raised, help to give a condition this outcome.
    fn raised(&self, condition: &Term, outcome: bool) -> Vec<Test<'a>> {
        match &condition.kind {
            ExprKind::Unary(UnOp::Not, inner) => self.raised(inner, !outcome),
            ExprKind::Binary(BinOp::And | BinOp::Or, both) => {
                both.iter().flat_map(|it| self.raised(it, outcome)).collect()
            }
            _ => {
                let mut tests = Vec::new();
                reads(condition, &mut |cell| {
                    for signal in self.signals.get(&home(cell)).into_iter().flatten() {
                        let at_rest = replace_cells(condition, &mut |ty, it| {
                            if it == *cell { Term::constant(ty, signal.rest) } else { self.model.read(it) }
                        });
                        tests.extend((at_rest.as_const() != Some(outcome.into())).then_some(signal.test));
                    }
                });
                tests
            }
        }
    }

    /// The tests on which it depends that a condition holds, and that it does not.
    pub(super) fn tests_of_arms(&self, condition: &'a Term) -> [Vec<Test<'a>>; 2] {
        [true, false].map(|outcome| [self.tests(condition), self.raised(condition, outcome)].concat())
    }

    /// Notes the signals that a store gives or passes on. To put a cell back to its initial value is no signal, unless
    /// the scan has just given it another or would have in the other arm. Nor is the step of a sequence.
    pub(super) fn note_signals(&mut self, cell: &Cell, value: &'a Term, guards: &Guards<'a>) {
        let (own, initial) = (home(cell), initial(self.model, cell));
        if own == (MEMORY, None) || self.sequences.contains(&own) {
            return;
        }
        let rest = self.presets.iter().rev().find_map(|it| it.get(&own).copied()).unwrap_or(initial);
        let with_rest = |rest: Bits| move |test| Signal { rest, test };
        let (mut signals, around) = (Vec::new(), guards.iter().flatten().copied());
        if let Some(bits) = value.as_const() {
            signals.extend(around.filter(|_| bits != rest).map(with_rest(rest)));
            self.presets.last_mut().into_iter().for_each(|presets| _ = presets.insert(own, bits));
        } else if value.ty == Scalar::Bool {
            for outcome in [true, false] {
                signals.extend(self.raised(value, outcome).into_iter().map(with_rest((!outcome).into())));
            }
        } else {
            // A code may be picked, copied or counted, but holds no data.
            let mut holds_data = false;
            choices(value, &mut |choice| {
                reads(choice, &mut |it| match self.signals.get(&home(it)) {
                    _ if home(it) == own => signals.extend(around.clone().map(with_rest(rest))),
                    Some(copied) => signals.extend(copied),
                    None => holds_data |= self.model.vars[it.var].ty() != Scalar::Bool,
                })
            });
            if holds_data {
                return;
            }
            signals.extend(self.tests(value).into_iter().map(with_rest(rest)));
        }
        signals.retain(|it| it.test.kind != Bound::Equal && it.test.setpoint.home() != own);
        if !signals.is_empty() {
            note(self.signals.entry(own).or_default(), signals);
        }
    }

    /// Notes the tests whose result a Boolean holds.
    pub(super) fn note_flag(&mut self, cell: &Cell, value: &'a Term, guards: &Guards<'a>) {
        // A function often sets its result in a branch. A lasting flag that is set there may be a signal.
        let branch = guards.last().filter(|_| self.model.vars[cell.var].is_local);
        let tests = self.tests(value).into_iter().chain(branch.into_iter().flatten().copied());
        let mut orderings = tests.filter(|test| test.kind != Bound::Equal).peekable();
        if orderings.peek().is_some() {
            note(self.flags.entry(home(cell)).or_default(), orderings);
        }
    }
}
