//! Which routines can end in a fault, so that only the calls of those are followed by a test.

use super::loops::is_splice;
use super::unbound;
use super::usage::Usage;
use crate::ir::{Call, Fault, Origin, Place, Program, Root, RoutineId, Stmt, StmtKind, TypeKind};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Raises {
    pub catchable: bool,
    pub fatal: bool,
}

impl Raises {
    pub fn any(self) -> bool {
        self.catchable || self.fatal
    }

    /// Adds what gets past a `__TRY`, if there is one.
    fn add(&mut self, other: Self, caught: bool) {
        self.catchable |= other.catchable && !caught;
        self.fatal |= other.fatal;
    }
}

impl From<Fault> for Raises {
    fn from(fault: Fault) -> Self {
        Self { catchable: fault.is_catchable(), fatal: !fault.is_catchable() }
    }
}

pub struct Faults {
    raises: Vec<Raises>,
    /// For each routine: those that call it, and whether from inside a `__TRY`.
    callers: Vec<Vec<(RoutineId, bool)>>,
}

impl Faults {
    /// The loop of `__SPLICE` tests its indices, but only a harness keeps it.
    pub fn new(program: &Program, usage: &Usage, is_harness: bool) -> Self {
        let count = program.routines.len();
        let mut faults = Self { raises: vec![Raises::default(); count], callers: vec![Vec::new(); count] };
        for (id, routine) in (0..).map(RoutineId).zip(&program.routines) {
            match &routine.body {
                _ if matches!(routine.origin, Origin::Header | Origin::Included) => {}
                _ if is_splice(routine) && !is_harness => {}
                Some(body) => faults.survey((program, usage), id, body, false),
                None => faults.raises[id.index()] = Fault::External.into(),
            }
        }
        let mut pending: Vec<_> = (0..count).collect();
        while let Some(callee) = pending.pop() {
            for &(caller, caught) in &faults.callers[callee] {
                let (before, raised) = (faults.raises[caller.index()], faults.raises[callee]);
                faults.raises[caller.index()].add(raised, caught);
                if faults.raises[caller.index()] != before {
                    pending.push(caller.index());
                }
            }
        }
        faults
    }

    pub fn are_possible(&self) -> bool {
        self.raises.iter().any(|raises| raises.any())
    }

    pub fn of(&self, routine: RoutineId) -> Raises {
        self.raises[routine.index()]
    }

    pub fn of_call(&self, call: &Call, usage: &Usage) -> Raises {
        let mut raises = Raises::default();
        usage.targets(call).into_iter().for_each(|target| raises.add(self.of(target), false));
        raises
    }

    fn survey(&mut self, context: (&Program, &Usage), routine: RoutineId, body: &[Stmt], caught: bool) {
        for stmt in body {
            if unbound::condition(context.0, context.1, routine, &stmt.kind).is_some() {
                self.raises[routine.index()].add(Fault::NullPointer.into(), caught);
            }
            match &stmt.kind {
                StmtKind::Raise(fault) => self.raises[routine.index()].add((*fault).into(), caught),
                StmtKind::CheckAccess(place) => {
                    self.raises[routine.index()].fatal |= is_checked(context.0, place)
                }
                StmtKind::Call(call) => {
                    for target in context.1.targets(call) {
                        self.callers[target.index()].push((routine, caught));
                    }
                }
                StmtKind::If(arms, otherwise) => {
                    arms.iter().for_each(|(_, arm)| self.survey(context, routine, arm, caught));
                    self.survey(context, routine, otherwise, caught);
                }
                StmtKind::Block(_, inner) | StmtKind::Loop(_, inner) => {
                    self.survey(context, routine, inner, caught)
                }
                StmtKind::Try { body, handler, .. } => {
                    self.survey(context, routine, body, true);
                    self.survey(context, routine, handler, caught);
                }
                _ => {}
            }
        }
    }
}

/// Whether a place is data behind a pointer. A pointer to an instance allows no arithmetic, so it cannot stray.
pub fn is_checked(program: &Program, place: &Place) -> bool {
    let is_data = |ty| !matches!(program.kind(ty), TypeKind::Instance(_));
    matches!(place.root, Root::Deref(_, ty) if is_data(ty) && is_data(place.ty))
}
