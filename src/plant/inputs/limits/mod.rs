//! Takes the limits out of a body, so that a limit which moves is not taken to compute the variable that it limits.
//!
//! ```text
//! setpoint := LIMIT(least, setpoint, most);
//! IF recipe < 1 OR recipe > recipes THEN recipe := fallback; END_IF;
//! ```
//!
//! A limit stores a value because the variable is too large or too small, and does not compute that value from the
//! variable. Here it stores the variable instead. A count is no limit, since it computes from the variable. Nor is the
//! step of a sequence, which tests for equality.
//!
//! The test may be on the variable scaled, as in `ABS(setpoint) > most`, and may reach the store through flags, error
//! codes and timers.

mod guards;
mod origins;

use super::addresses::with_known_addresses;
use super::flow::{Rings, home, sources};
use super::sequences::sequences;
use crate::ir::{Bits, ExprKind, Scalar, UnOp};
use crate::model::{Cell, Model, Rebuilt, Stmt, Term, unwidened, walk};
use crate::plant::store::{Home, MEMORY};
use guards::{Bound, Guards, Signal, Test};
use origins::{Origin, Setpoint, copied, scaled};
use rustc_hash::{FxHashMap, FxHashSet};

/// What is noted of one cell is cut off at this length, which keeps the work linear.
const MOST_NOTED: usize = 32;
/// A flag may be read before it is set, so the body is gone through again while more flags are found, up to this often.
const MOST_PASSES: usize = 3;

/// The body with no limit on any of `limited`, or `None` if there are none. `others` may be set from outside too, so
/// what they hold is their own, wherever it came from. `start` runs before the first scan.
pub(super) fn without_limits(
    model: &Model,
    start: &[Stmt],
    limited: &[Cell],
    others: &[Cell],
) -> Option<Vec<Stmt>> {
    limited.first()?;
    let is_in_memory = limited.iter().any(|cell| cell.var == MEMORY);
    let resolved = is_in_memory.then(|| with_known_addresses(model, start)).flatten();
    let body = resolved.as_deref().unwrap_or(&model.body);
    let rings = Rings::along(body, |value, visit| {
        sources(value, false, &mut |cell, is_masked| visit(cell, is_masked));
        scaled(value).into_iter().for_each(|cell| visit(cell, false));
    })
    .numbers;
    let mut limits = Limits {
        model,
        setpoints: limited.iter().chain(others).map(home).collect(),
        limited: limited.iter().filter_map(|cell| rings.get(&home(cell)).copied()).collect(),
        rings,
        origins: FxHashMap::default(),
        stepped: FxHashSet::default(),
        scalings: FxHashMap::default(),
        sequences: sequences(model, body),
        flags: FxHashMap::default(),
        signals: FxHashMap::default(),
        presets: Vec::new(),
        mixed: FxHashSet::default(),
        rebuilt: Rebuilt::default(),
    };
    walk(body, &mut |stmt| limits.trace(stmt));
    for pass in 1.. {
        let signals = limits.signals.len();
        let rebuilt = limits.list(body, &mut Vec::new());
        if pass == MOST_PASSES || limits.signals.len() == signals {
            return Some(rebuilt);
        }
        (limits.flags, limits.mixed, limits.rebuilt) = Default::default();
    }
    None
}

struct Limits<'a> {
    model: &'a Model,
    setpoints: FxHashSet<Home>,
    rings: FxHashMap<Home, usize>,
    /// The rings whose limits are taken out.
    limited: FxHashSet<usize>,
    /// For each cell that is no setpoint, where its values come from.
    origins: FxHashMap<Home, Vec<Origin>>,
    /// The setpoints that some store computes from their own value.
    stepped: FxHashSet<Home>,
    /// For each cell that is no setpoint, the setpoints that it may hold [`scaled`].
    scalings: FxHashMap<Home, Vec<Setpoint>>,
    sequences: FxHashSet<Home>,
    /// The tests whose result each Boolean holds.
    flags: FxHashMap<Home, Vec<Test<'a>>>,
    signals: FxHashMap<Home, Vec<Signal<'a>>>,
    /// For each list around the present statement, the constants that it has stored so far.
    presets: Vec<FxHashMap<Home, Bits>>,
    /// The cells that hold whichever of two mutual limits was picked. Only the store that ends the round tells which
    /// of the two was being limited.
    mixed: FxHashSet<Home>,
    rebuilt: Rebuilt,
}

fn note<T: PartialEq>(noted: &mut Vec<T>, more: impl IntoIterator<Item = T>) {
    for item in more {
        if noted.len() < MOST_NOTED && !noted.contains(&item) {
            noted.push(item);
        }
    }
}

impl<'a> Limits<'a> {
    fn limited_ring(&self, home: Home) -> Option<usize> {
        self.rings.get(&home).copied().filter(|ring| self.limited.contains(ring))
    }

    fn ring_of(&self, value: &Term) -> Option<usize> {
        self.limited_ring(home(copied(value).first()?))
    }

    fn list(&mut self, body: &'a [Stmt], guards: &mut Guards<'a>) -> Vec<Stmt> {
        let outer = guards.len();
        self.presets.push(FxHashMap::default());
        let rebuilt = body.iter().map(|stmt| self.statement(stmt, guards)).collect();
        self.presets.pop();
        guards.truncate(outer);
        rebuilt
    }

    fn statement(&mut self, stmt: &'a Stmt, guards: &mut Guards<'a>) -> Stmt {
        if let Stmt::Assign(cell, value) = stmt {
            self.note_signals(cell, value, guards);
        }
        match stmt {
            Stmt::Assign(cell, value) if value.ty == Scalar::Bool => {
                self.note_flag(cell, value, guards);
                stmt.clone()
            }
            Stmt::Assign(cell, value) if let Some(ring) = self.limited_ring(home(cell)) => {
                let is_mixed = |it: &&Cell| self.mixed.contains(&home(it)) && self.rings[&home(it)] == ring;
                let is_mixed = copied(value).iter().any(is_mixed);
                match self.value(value, None, cell, ring, guards).filter(|_| !is_mixed) {
                    Some(value) => Stmt::Assign(cell.clone(), value),
                    None if self.setpoints.contains(&home(cell)) => {
                        Stmt::Assign(cell.clone(), self.model.read(cell.clone()))
                    }
                    None => {
                        self.mixed.insert(home(cell));
                        stmt.clone()
                    }
                }
            }
            Stmt::If(condition, then, otherwise) => {
                let (outer, [if_true, if_false]) = (guards.len(), self.tests_of_arms(condition));
                let returns_early = matches!((&then[..], &otherwise[..]), ([.., Stmt::Break(_)], []));
                let [then, otherwise] =
                    [(then, otherwise, if_true), (otherwise, then, if_false)].map(|(arm, other, tests)| {
                        // Where each arm gives a flag a value, either may be the one for a setpoint that is out of range.
                        self.presets.push(constants_stored(if tests.is_empty() { &[] } else { other }));
                        guards.truncate(outer);
                        guards.extend((!tests.is_empty()).then_some(tests));
                        let rebuilt = self.list(arm, guards);
                        self.presets.pop();
                        rebuilt
                    });
                // What follows an early return depends on its condition.
                if !returns_early {
                    guards.truncate(outer);
                }
                Stmt::If(condition.clone(), then, otherwise)
            }
            Stmt::Call(procedure) => {
                self.rebuilt.clone().map_children(stmt, &mut |_| self.list(&procedure.body, &mut Vec::new()))
            }
            _ => stmt.map_children(&mut |_| self.list(stmt.children()[0], guards)),
        }
    }

    /// What is stored in `target`, a cell on `ring`, in place of a value. `None` if two mutual limits pick it.
    /// `other` is what is stored if a selection does not pick the value.
    fn value(
        &self,
        value: &'a Term,
        other: Option<&Term>,
        target: &Cell,
        ring: usize,
        guards: &mut Guards<'a>,
    ) -> Option<Term> {
        match &value.kind {
            ExprKind::Unary(UnOp::Cast, inner) if matches!(unwidened(inner).kind, ExprKind::Select(_)) => {
                return Some(self.value(inner, None, target, ring, guards)?.cast(value.ty));
            }
            ExprKind::Select(all) => {
                let [if_true, if_false] = self.tests_of_arms(&all[0]);
                let [one, other] = [(1, if_true), (2, if_false)].map(|(at, tests)| {
                    guards.push(tests);
                    let picked = self.value(&all[at], Some(&all[3 - at]), target, ring, guards);
                    guards.pop();
                    picked
                });
                return Some(all[0].clone().select(one?, other?));
            }
            _ => {}
        }
        let is_setpoint = self.setpoints.contains(&home(target));
        let is_about_target = |test: &&Test| {
            if is_setpoint {
                test.setpoint.may_be(Setpoint::of(target))
            } else {
                scaled(test.own).first().is_some_and(|cell| self.limited_ring(home(cell)) == Some(ring))
            }
        };
        let innermost = guards.iter().rev().find(|tests| tests.iter().any(|it| is_about_target(&it)));
        let replacing = innermost.into_iter().flatten().filter(is_about_target);
        let replacing = replacing.filter(|test| self.replaces(test, value));
        // To store the bound itself is to limit, whatever else has been tested since.
        let clamping = guards.iter().flatten().filter(|test| {
            test.kind == Bound::Variable && self.ring_of(test.own) == Some(ring) && is_same(test.bound, value)
        });
        match replacing.chain(clamping).max_by_key(|test| test.kind == Bound::Mutual) {
            None => Some(value.clone()),
            Some(test) if test.kind == Bound::Mutual => None,
            Some(test) if other.is_some_and(|other| is_same(test.own, other)) => {
                Some(test.own.clone().cast(value.ty))
            }
            // The copy that was tested may have been worked on, as by a step of a ramp.
            Some(test) if target.var != MEMORY && self.ring_of(test.own) == Some(ring) => {
                Some(test.own.clone().cast(value.ty))
            }
            Some(_) => Some(self.model.read(target.clone())),
        }
    }

    /// Whether storing a value under a test puts it in the place of a setpoint that is out of range.
    fn replaces(&self, test: &Test, value: &Term) -> bool {
        let is_new = || !is_same(test.own, value) && !self.is_computed_from(value, test.setpoint);
        match test.kind {
            Bound::Equal => false,
            // A countdown is loaded again in this way, and would never run without.
            Bound::Constant if self.stepped.contains(&test.setpoint.home()) => false,
            // Zero is a reset, which makes way for the next change.
            Bound::Constant if let Some(stored) = number(value) => {
                stored != 0.0 && !self.sequences.contains(&test.setpoint.home())
            }
            Bound::Constant => is_new(),
            Bound::Variable => is_new(),
            Bound::Mutual => !self.is_computed_from(value, test.setpoint),
        }
    }
}

/// The constants that a list stores, outside any branch of its own.
fn constants_stored(body: &[Stmt]) -> FxHashMap<Home, Bits> {
    let stored = |stmt: &Stmt| match stmt {
        Stmt::Assign(cell, value) => Some((home(cell), value.as_const()?)),
        _ => None,
    };
    body.iter().filter_map(stored).collect()
}

/// The value of a constant of any type.
fn number(term: &Term) -> Option<f64> {
    let ty = term.ty;
    term.as_const().map(|bits| if ty.is_float() { ty.to_float(bits) } else { ty.to_int(bits) as f64 })
}

/// Whether a value is a term, or that term converted.
fn is_same(term: &Term, value: &Term) -> bool {
    unwidened(term) == unwidened(value)
        || matches!(&value.kind, ExprKind::Unary(UnOp::Cast, inner) if is_same(term, inner))
}
