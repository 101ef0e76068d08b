//! The places and expressions of one routine.

use super::emitter::Emitter;
use super::site::{Holder, Site};
use super::support::Support;
use super::unbound;
use crate::ir::{
    BinOp, ExprKind, Place, PouId, Read, Root, RoutineId, Scalar, Step, StmtKind, Term, TypeId, TypeKind,
};

/// What the names in a routine stand for.
pub struct Frame<'a> {
    pub emitter: &'a Emitter<'a>,
    pub routine: Option<RoutineId>,
    pub owner: Option<PouId>,
    pub locals: Vec<Site>,
}

impl<'a> Frame<'a> {
    /// For places that start at a global.
    pub fn global(emitter: &'a Emitter<'a>) -> Self {
        Self { emitter, routine: None, owner: None, locals: Vec::new() }
    }

    pub fn site(&self, place: &Place) -> Site {
        self.site_with(place, &mut |term| self.term(term))
    }

    /// `print` gives the text of each index, and of the pointer that the place is behind.
    pub fn site_with(&self, place: &Place, print: &mut dyn FnMut(&Term) -> String) -> Site {
        Site { ty: place.ty, ..self.along(place, &place.steps, print) }
    }

    /// A member as it is declared, and not what it refers to.
    pub fn member_cell(&self, place: &Place) -> Site {
        let Some((&Step::Field(index), path)) = place.steps.split_last() else { return self.site(place) };
        let instance = self.along(place, path, &mut |term| self.term(term));
        let is_this = place.root == Root::This && path.is_empty();
        match if is_this { self.owner } else { self.emitter.pou_of(instance.ty) } {
            Some(pou) => self.emitter.member_cell(instance.inside(), pou, index),
            None => self.site(place),
        }
    }

    /// The type of the place stands in for that of the running instance, which need not be in the table.
    fn along(&self, place: &Place, mut steps: &[Step], print: &mut dyn FnMut(&Term) -> String) -> Site {
        let (emitter, ty) = (self.emitter, place.ty);
        let mut site = match (&place.root, self.owner, steps) {
            (Root::Local(index), ..) => self.locals[*index as usize].clone(),
            (Root::Global(global), ..) => emitter.global(*global),
            (Root::Deref(pointer, ty), ..) => Site { unbounded: true, ..emitter.view(&print(pointer), *ty) },
            (Root::This, Some(owner), [Step::Field(index), rest @ ..]) => {
                steps = rest;
                emitter.member("data__->".into(), owner, *index)
            }
            (Root::This, ..) => Site::new(Holder::Pointer, "data__", ty),
        };
        for step in steps {
            site = match step {
                Step::Field(index) => emitter.field(site, *index),
                Step::Index(indices) => {
                    emitter.element(site, &indices.iter().map(&mut *print).collect::<Vec<_>>())
                }
                Step::Length => site.then(".len", ty),
            };
        }
        site
    }

    pub fn term(&self, term: &Term) -> String {
        self.enumerated(term)
            .unwrap_or_else(|| self.emitter.printer.expr(term, &mut |_, read| self.read(read)))
    }

    /// The opposite of a condition.
    pub fn negated(&self, term: &Term) -> String {
        match &term.kind {
            ExprKind::Binary(op, both) if op.compares() && !both[0].ty.is_float() => {
                self.term(&both[0].clone().binary(op.negated(), both[1].clone()))
            }
            _ => self.term(&term.clone().negate()),
        }
    }

    /// A test of a variable for a value of its enumeration, by name.
    fn enumerated(&self, term: &Term) -> Option<String> {
        let ExprKind::Binary(op @ (BinOp::Eq | BinOp::Ne), both) = &term.kind else { return None };
        let tested = match &both[0].kind {
            ExprKind::Unary(crate::ir::UnOp::Cast, inner) if crate::ir::widens(inner.ty, both[0].ty) => inner,
            _ => &both[0],
        };
        let ExprKind::Leaf(read @ Read::Place(place)) = &tested.kind else { return None };
        let value =
            both[1].as_const().filter(|&value| tested.ty.to_int(value) == both[1].ty.to_int(value))?;
        let name = self.emitter.enumerator(place.ty, value)?;
        Some(format!("{} {} {name}", self.read(read), if *op == BinOp::Eq { "==" } else { "!=" }))
    }

    /// A scalar in the form in which its type is stored.
    pub fn stored(&self, term: &Term, ty: TypeId) -> String {
        match (&term.kind, self.timespec(ty)) {
            (ExprKind::Const(value), _) => self.emitter.literal(ty, *value),
            (_, None) => self.term(term),
            (ExprKind::Leaf(Read::Place(place)), Some(unit)) if self.timespec(place.ty) == Some(unit) => {
                self.site(place).read()
            }
            (ExprKind::Leaf(Read::Clock), Some(1)) => {
                self.emitter.require(Support::Timespec);
                "stc_now()".into()
            }
            (_, Some(unit)) => {
                self.emitter.require(Support::Timespec);
                format!(
                    "stc_timespec({})",
                    self.term(&term.clone().cast(Scalar::I64).with(BinOp::Mul, unit.into()))
                )
            }
        }
    }

    /// The unit of a type that is stored as seconds and nanoseconds.
    fn timespec(&self, ty: TypeId) -> Option<i64> {
        match *self.emitter.program.kind(ty) {
            TypeKind::Time { unit, timespec: true, .. } => Some(unit),
            _ => None,
        }
    }

    fn read(&self, read: &Read) -> String {
        match read {
            Read::Place(place) => self.load(&self.site(place)),
            Read::Address(place) if self.is_reference(place) => {
                format!("(ULINT)(uintptr_t){}", self.member_cell(place).cell())
            }
            Read::Address(place) => format!("(ULINT)(uintptr_t){}", self.site(place).address()),
            Read::Clock => self.nanoseconds("__CURRENT_TIME"),
            Read::InstanceOf(pointer, pou) => {
                format!("{}({})", self.emitter.instance_test(*pou), self.term(pointer))
            }
        }
    }

    fn is_reference(&self, place: &Place) -> bool {
        let program = self.emitter.program;
        let last = self.routine.and_then(|routine| unbound::references(program, routine, place).pop());
        last.is_some_and(|last| last.steps.len() == place.steps.len())
    }

    /// The condition under which a statement would use a VAR_IN_OUT that no call has bound.
    pub fn unbound(&self, kind: &StmtKind) -> Option<Term> {
        unbound::condition(self.emitter.program, &self.emitter.usage, self.routine?, kind)
    }

    fn load(&self, site: &Site) -> String {
        let emitter = self.emitter;
        match (emitter.program.kind(site.ty), self.timespec(site.ty)) {
            (TypeKind::Number(Scalar::Bool), _) if site.shared => format!("({} != 0)", site.read()),
            (_, None) => site.read(),
            (_, Some(1)) => self.nanoseconds(&site.read()),
            (_, Some(unit)) => format!("({} / {unit})", self.nanoseconds(&site.read())),
        }
    }

    fn nanoseconds(&self, timespec: &str) -> String {
        self.emitter.require(Support::Timespec);
        format!("stc_ns({timespec})")
    }
}
