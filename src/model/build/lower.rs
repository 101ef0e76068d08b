//! Lowering the statements and expressions of the IR into the model.

use super::access::element_of_handle;
use super::escapes::places;
use super::store::{At, Home, Loc, Node, OBJECT_END, OBJECT_START, OBJECTS, Shape, Store, index};
use crate::ir::{
    self, BinOp, Bits, ExprKind, Fault, Place, PouId, Read, Root, RoutineId, Scalar, Step, StmtKind,
    TypeKind, UnOp, Value,
};
use crate::model::{Cell, Label, Site, SiteId, SiteKind, Stmt, Term, VarId, codes};
use crate::value::grouped;
use indexmap::IndexSet;
use rustc_hash::FxHashMap;
use stc_grammar::Span;
use std::cell::OnceCell;
use std::sync::Arc;

const MOST_STATEMENTS: usize = 4_000_000;
const MOST_DEPTH: usize = 10_000;
/// Each loop is analysed again for every loop around it.
const MOST_NESTED_LOOPS: usize = 64;
/// More arms than this stand side by side, since every later stage recurses into what is nested.
const MOST_NESTED_ARMS: usize = 256;

/// One inlined call.
#[derive(Default)]
pub(super) struct Frame {
    pub locals: Vec<Loc>,
    pub this: Option<Loc>,
    pub labels: FxHashMap<Label, Label>,
    pub instance: Arc<str>,
    /// The instances that pointers are known to point at, within one case of a statement.
    pub resolved: Vec<(ir::Term, Loc)>,
    /// The statement is stc's own or the library's, so it is reported at the user's call.
    pub at_caller: bool,
}

pub(super) struct Builder<'p> {
    pub store: Store<'p>,
    pub out: Vec<Stmt>,
    pub sites: Vec<Site>,
    pub frame: Frame,
    pub span: Span,
    pub clocks: Vec<(VarId, Bits)>,
    /// The running routines and their instances, outermost first.
    pub running: Vec<(RoutineId, Option<*const Node>)>,
    /// The index of the job that is being lowered.
    pub job: Option<usize>,
    /// Locals too large to have cells for each call.
    pub shared_locals: FxHashMap<(RoutineId, u32, Option<usize>), Arc<Node>>,
    pub bindings: FxHashMap<*const Node, Loc>,
    pub externals: IndexSet<RoutineId>,
    pub hides_addresses: OnceCell<bool>,
    pub writers: FxHashMap<Home, Vec<Span>>,
    /// For each variable that a property names, the variables that note its last write.
    pub watched: FxHashMap<Home, Vec<VarId>>,
    pub last_writes: Vec<VarId>,
    pub spans: Vec<Span>,
    handlers: Vec<(Label, Option<Loc>)>,
    labels: u32,
    emitted: usize,
    /// The blocks, and the loops among them, around what is being lowered.
    depth: usize,
    loops: usize,
}

impl<'p> Builder<'p> {
    pub fn new(store: Store<'p>) -> Self {
        let (out, sites, frame, span, clocks, running, shared_locals, bindings) = Default::default();
        let (externals, writers, watched, last_writes, spans, handlers) = Default::default();
        Self {
            store,
            out,
            sites,
            frame,
            span,
            clocks,
            running,
            job: None,
            shared_locals,
            bindings,
            externals,
            hides_addresses: OnceCell::new(),
            writers,
            watched,
            last_writes,
            spans,
            handlers,
            labels: 0,
            emitted: 0,
            depth: 0,
            loops: 0,
        }
    }

    pub fn emit(&mut self, stmt: Stmt) {
        self.spend();
        self.out.push(stmt);
    }

    /// Counts one statement or call against the limit.
    pub fn spend(&mut self) {
        self.emitted += 1;
        self.limit(self.emitted, MOST_STATEMENTS, "statements");
    }

    fn limit(&mut self, count: usize, most: usize, what: &str) {
        if count > most && self.store.error.is_none() {
            let message = format!("with every call inlined there are over {} {what}", grouped(most as u64));
            self.store.error = Some(codes::TOO_LARGE.at(self.span, message));
        }
    }

    /// The statements that `build` emits.
    pub fn nested(&mut self, build: impl FnOnce(&mut Self)) -> Vec<Stmt> {
        let outer = std::mem::take(&mut self.out);
        self.depth += 1;
        self.limit(self.depth, MOST_DEPTH, "blocks inside one another");
        build(self);
        self.depth -= 1;
        std::mem::replace(&mut self.out, outer)
    }

    pub fn when(&mut self, condition: Term, build: impl FnOnce(&mut Self)) {
        match condition.as_const() {
            Some(0) => {}
            Some(_) => build(self),
            None => {
                let then = self.nested(build);
                self.emit(Stmt::when(condition, then));
            }
        }
    }

    pub fn label(&mut self) -> Label {
        self.labels += 1;
        Label(self.labels)
    }

    pub fn site(&mut self, kind: SiteKind) -> SiteId {
        SiteId::push(&mut self.sites, Site { kind, span: self.span, instance: self.frame.instance.clone() })
    }

    /// Ends the run because it does something that the model cannot follow.
    pub fn unmodelled(&mut self, what: &'static str) {
        let site = self.site(SiteKind::Unmodelled(what));
        self.emit(Stmt::Stop(site));
    }

    /// A new variable that holds the present value of an expression.
    pub fn keep(&mut self, value: Term) -> VarId {
        let var = self.store.temporary("t", value.ty);
        self.emit(Stmt::Assign(var.into(), value));
        var
    }

    pub fn pinned(&mut self, value: Term) -> Term {
        if value.as_const().is_some() { value } else { Term::leaf(value.ty, self.keep(value).into()) }
    }

    /// The place that this one is now, whatever is written later.
    pub fn pin(&mut self, Loc { ty, at }: Loc) -> Loc {
        let at = match at {
            At::Cells(node, element) => At::Cells(node, self.pinned(element)),
            At::Bytes { offset, object, bit, via_pointer } => {
                At::Bytes { offset: self.pinned(offset), object: self.pinned(object), bit, via_pointer }
            }
        };
        Loc { ty, at }
    }

    pub fn store_scalar(&mut self, loc: &Loc, value: Term) {
        let several = matches!(loc.at, At::Bytes { .. }) && value.ty.bytes() > 1;
        let writes = if several {
            let (value, loc) = (self.pinned(value), self.pin(loc.clone()));
            self.store.writes(&loc, value)
        } else {
            self.store.writes(loc, value)
        };
        writes.into_iter().for_each(|(cell, value)| self.emit(Stmt::Assign(cell, value)));
        let home = self.store.home(loc);
        if let Some(markers) = self.watched.get(&home).filter(|_| self.job.is_some()).cloned() {
            self.writers.entry(home).or_default().push(self.span);
            self.spans.push(self.span);
            markers
                .into_iter()
                .for_each(|marker| self.emit(Stmt::Assign(marker.into(), index(self.spans.len() as u32))));
        }
    }

    pub fn term(&mut self, term: &ir::Term) -> Term {
        if let Some(clock) = self.narrowed_clock(term) {
            return clock;
        }
        match &term.kind {
            ExprKind::Const(bits) => Term::constant(term.ty, *bits),
            ExprKind::Unary(op, operand) => self.term(operand).convert(*op, term.ty),
            ExprKind::Binary(op, both) => self.term(&both[0]).binary(*op, self.term(&both[1])),
            ExprKind::Select(all) => self.term(&all[0]).select(self.term(&all[1]), self.term(&all[2])),
            ExprKind::Leaf(Read::Clock) => self.clock(Scalar::I64, self.store.program.configuration.tick),
            ExprKind::Leaf(Read::Place(place)) => {
                self.choose(place, term.ty, |builder, loc| builder.store.read(loc))
            }
            ExprKind::Leaf(Read::Address(place)) => match (&place.root, &place.steps[..]) {
                (Root::Deref(pointer, _), []) => self.term(pointer),
                _ => self.choose(place, term.ty, |builder, loc| {
                    loc.address().unwrap_or_else(|| {
                        builder.unmodelled("the address of this variable");
                        Term::constant(Scalar::U64, 0)
                    })
                }),
            },
            ExprKind::Leaf(Read::InstanceOf(pointer, pou)) => {
                let pointees = self.pointees(pointer, &TypeKind::Instance(*pou));
                pointees.into_iter().fold(Term::bool(false), |any, (is, _)| any.or(is))
            }
        }
    }

    /// The clock in another width or unit gets a variable of its own, whose steps are all alike.
    fn narrowed_clock(&mut self, term: &ir::Term) -> Option<Term> {
        let ExprKind::Unary(UnOp::Cast, inner) = &term.kind else { return None };
        let (source, unit) = match &inner.kind {
            ExprKind::Binary(BinOp::Div, both) => (&both[0], both[1].as_const()? as i64),
            _ => (&**inner, 1),
        };
        let tick = self.store.program.configuration.tick;
        let exact = source.kind == ExprKind::Leaf(Read::Clock)
            && term.ty.is_integer()
            && unit > 0
            && tick % unit == 0;
        exact.then(|| self.clock(term.ty, tick / unit))
    }

    fn clock(&mut self, ty: Scalar, step: i64) -> Term {
        let step = ty.wrap(step as u64);
        let known = self.clocks.iter().find(|clock| self.store.vars[clock.0].ty() == ty && clock.1 == step);
        let var = known.map(|clock| clock.0).unwrap_or_else(|| {
            let var = self.store.temporary("clock", ty);
            self.clocks.push((var, step));
            var
        });
        Term::leaf(ty, var.into())
    }

    /// The pointer and the type of a root that is reached by a handle, unless it is resolved already.
    fn unresolved<'a>(&self, place: &'a Place) -> Option<(&'a ir::Term, &'p TypeKind)> {
        let Root::Deref(pointer, ty) = &place.root else { return None };
        let open =
            self.store.holds_instances(*ty) && !self.frame.resolved.iter().any(|known| known.0 == **pointer);
        open.then(|| (&**pointer, self.store.program.kind(*ty)))
    }

    /// Each value of a kind that a pointer may be the handle of, with the condition that it is.
    fn pointees(&mut self, pointer: &ir::Term, wanted: &TypeKind) -> Vec<(Term, Loc)> {
        let (pointer, program) = (self.term(pointer), self.store.program);
        let matching = self.store.pointees.iter().filter(|group| match (program.kind(group.ty), wanted) {
            (TypeKind::Instance(actual), TypeKind::Instance(wanted)) => program.is_a(*actual, *wanted),
            (actual, _) => std::ptr::eq(actual, wanted),
        });
        let cases = matching.map(|group| {
            let element = element_of_handle(pointer.clone(), &group.node);
            let aligned = pointer.clone().cast(Scalar::U32).with(BinOp::Eq, 0);
            let is = aligned.and(element.clone().with(BinOp::Lt, group.count.into()));
            let element = if group.count == 1 { index(0) } else { element.cast(Scalar::I32) };
            (is, self.store.enter(&group.node, element, Shape::Typed(group.ty)))
        });
        cases.collect()
    }

    /// An expression over a place, chosen among the instances that the place may lie in.
    fn choose(&mut self, place: &Place, ty: Scalar, value: impl Fn(&mut Self, &Loc) -> Term) -> Term {
        let Some((pointer, kind)) = self.unresolved(place) else {
            let loc = self.locate(place);
            return value(self, &loc);
        };
        self.pointees(pointer, kind).into_iter().fold(Term::constant(ty, 0), |otherwise, (is, root)| {
            let loc = self.follow(root, &place.steps);
            is.select(value(self, &loc), otherwise)
        })
    }

    pub fn locate(&mut self, place: &Place) -> Loc {
        let root = self.root(place);
        self.follow(root, &place.steps)
    }

    fn root(&mut self, place: &Place) -> Loc {
        match &place.root {
            Root::Local(number) => self.frame.locals[*number as usize].clone(),
            Root::This => {
                self.frame.this.clone().expect("the checker gives THIS only to routines with an owner")
            }
            Root::Global(id) => self.store.global(*id),
            Root::Deref(pointer, ty) => match self.frame.resolved.iter().find(|known| known.0 == **pointer) {
                Some((_, loc)) if self.store.holds_instances(*ty) => loc.clone(),
                _ => Loc::behind(self.term(pointer), *ty),
            },
        }
    }

    fn follow(&mut self, mut loc: Loc, steps: &[Step]) -> Loc {
        for step in steps {
            loc = match step {
                Step::Field(number) => self.referent(self.store.field(&loc, *number)),
                Step::Length => self.store.length(&loc),
                Step::Index(indices) => {
                    let dims = if let Some(TypeKind::Array { dims, .. }) = self.store.kind(&loc) {
                        &dims[..]
                    } else {
                        &[]
                    };
                    let mut number = index(0);
                    for (at, term) in indices.iter().enumerate() {
                        let extent = dims.get(at).map_or(1, |(low, high)| high - low + 1);
                        number = number.with(BinOp::Mul, extent.into()).binary(BinOp::Add, self.term(term));
                    }
                    self.store.element(&loc, number)
                }
            };
        }
        loc
    }

    /// What a member stands for.
    pub fn referent(&mut self, member: Loc) -> Loc {
        let Some(node @ Node::Reference) = member.node() else { return member };
        if let Some(bound) = self.bindings.get(&std::ptr::from_ref(node)) {
            return bound.clone();
        }
        self.unmodelled("a VAR_IN_OUT that is used outside the call that binds it");
        // The run has ended, so any cells of the right type will do.
        let Shape::Typed(ty) = member.ty else { return member };
        self.scratch(ty)
    }

    pub fn body(&mut self, body: &[ir::Stmt]) {
        for stmt in body {
            if self.store.error.is_some() {
                return;
            }
            if !self.frame.at_caller {
                self.span = stmt.span;
            }
            self.by_cases(stmt);
        }
    }

    /// Lowers a statement once for each instance that its pointers may point at.
    fn by_cases(&mut self, stmt: &ir::Stmt) {
        let Some((pointer, kind)) = places(stmt).into_iter().find_map(|place| self.unresolved(place)) else {
            return self.stmt(stmt);
        };
        let done = self.label();
        let cases = self.nested(|builder| {
            for (is, loc) in builder.pointees(pointer, kind) {
                builder.when(is, |builder| {
                    let loc = builder.pin(loc);
                    builder.frame.resolved.push((pointer.clone(), loc));
                    builder.by_cases(stmt);
                    builder.frame.resolved.pop();
                    builder.emit(Stmt::Break(done));
                });
            }
            builder.unmodelled("a pointer to an instance that points at something else");
        });
        self.emit(Stmt::Block(done, cases));
    }

    fn stmt(&mut self, stmt: &ir::Stmt) {
        match &stmt.kind {
            StmtKind::Assign(place, value) => {
                let target = self.locate(place);
                self.assign(&target, value);
            }
            StmtKind::If(arms, otherwise) if arms.len() > MOST_NESTED_ARMS => {
                self.flat_branches(arms, otherwise)
            }
            StmtKind::If(arms, otherwise) => self.branches(arms, otherwise),
            StmtKind::Block(label, body) | StmtKind::Loop(label, body) => {
                let site = matches!(stmt.kind, StmtKind::Loop(..)).then(|| self.site(SiteKind::Loop));
                let own = self.label();
                self.frame.labels.insert(*label, own);
                let outer_loops = self.loops;
                self.loops += usize::from(site.is_some());
                self.limit(self.loops, MOST_NESTED_LOOPS, "loops inside one another");
                let body = self.nested(|builder| builder.body(body));
                self.loops = outer_loops;
                self.emit(if site.is_some() { Stmt::Loop(own, site, body) } else { Stmt::Block(own, body) });
            }
            StmtKind::Break(label) => self.emit(Stmt::Break(self.frame.labels[label])),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Bind { member, to } => self.bind(member, to),
            StmtKind::Try { body, code, handler } => self.attempt(body, code.as_ref(), handler),
            StmtKind::Raise(fault) => self.raise(*fault),
            StmtKind::CheckAccess(place) => {
                let loc = self.locate(place);
                self.check_access(&loc);
            }
            StmtKind::Unspecified(place, why) => {
                let loc = self.locate(place);
                self.havoc(&loc, *why);
            }
            StmtKind::InlineC(_) => {
                self.store.error =
                    Some(codes::UNMODELLED.at(self.span, "inline C cannot be run or verified"));
            }
            StmtKind::Overflow(overflows) => self.check(overflows, false, SiteKind::Overflow),
            StmtKind::Assert(property, holds) => self.check(holds, true, SiteKind::Property(*property)),
            StmtKind::Assume(holds) => {
                let holds = self.term(holds);
                self.emit(Stmt::Assume(holds));
            }
        }
    }

    fn check(&mut self, condition: &ir::Term, expected: bool, kind: SiteKind) {
        let (condition, site) = (self.term(condition), self.site(kind));
        self.emit(Stmt::Check(if expected { condition } else { condition.negate() }, site));
    }

    pub fn assign(&mut self, target: &Loc, value: &Value) {
        match value {
            Value::Scalar(term) => {
                let value = self.term(term);
                self.store_scalar(target, value);
            }
            Value::Copy(source) => {
                let source = self.locate(source);
                self.copy(target, &source);
            }
            Value::Constant(constant) => self.fill(target, constant),
        }
    }

    fn branches(&mut self, arms: &[(ir::Term, Vec<ir::Stmt>)], otherwise: &[ir::Stmt]) {
        let Some(((condition, then), rest)) = arms.split_first() else { return self.body(otherwise) };
        let condition = self.term(condition);
        let then = self.nested(|builder| builder.body(then));
        let otherwise = self.nested(|builder| builder.branches(rest, otherwise));
        self.emit(Stmt::If(condition, then, otherwise));
    }

    fn flat_branches(&mut self, arms: &[(ir::Term, Vec<ir::Stmt>)], otherwise: &[ir::Stmt]) {
        let done = self.label();
        let body = self.nested(|builder| {
            for (condition, then) in arms {
                let condition = builder.term(condition);
                builder.when(condition, |builder| {
                    builder.body(then);
                    builder.emit(Stmt::Break(done));
                });
            }
            builder.body(otherwise);
        });
        self.emit(Stmt::Block(done, body));
    }

    fn bind(&mut self, member: &Place, to: &Place) {
        let Some((Step::Field(number), steps)) = member.steps.split_last() else { return };
        let root = self.root(member);
        let instance = self.follow(root, steps);
        let target = self.locate(to);
        let target = self.pin(target);
        if let Some(node) = self.store.field(&instance, *number).node() {
            self.bindings.insert(node, target);
        }
    }

    fn attempt(&mut self, body: &[ir::Stmt], code: Option<&Place>, handler: &[ir::Stmt]) {
        let (caught, done) = (self.label(), self.label());
        let code = code.map(|place| self.locate(place));
        self.handlers.push((caught, code));
        let mut body = self.nested(|builder| builder.body(body));
        self.handlers.pop();
        body.push(Stmt::Break(done));
        let handler = self.nested(|builder| builder.body(handler));
        self.emit(Stmt::Block(done, [Stmt::Block(caught, body)].into_iter().chain(handler).collect()));
    }

    pub fn raise(&mut self, fault: Fault) {
        let Some((caught, code)) = self.handlers.last().filter(|_| fault.is_catchable()).cloned() else {
            let site = self.site(SiteKind::Fault(fault));
            return self.emit(Stmt::Stop(site));
        };
        if let Some(code) = code {
            self.store_scalar(&code, Term::int(self.store.scalar(&code), fault.code().into()));
            if fault == Fault::External {
                self.havoc(&code, ir::Unspecified::External);
            }
        }
        self.emit(Stmt::Break(caught));
    }

    /// Stops the run unless a place behind a pointer lies inside the pointer's object.
    pub fn check_access(&mut self, loc: &Loc) {
        let At::Bytes { offset, object, via_pointer: true, .. } = &loc.at else { return };
        let objects = Term::leaf(Scalar::I32, OBJECTS.into());
        let unknown = object.clone().with(BinOp::Lt, 2).or(object.clone().binary(BinOp::Ge, objects));
        self.when(unknown, |builder| builder.unmodelled("a pointer that is not the address of plain data"));
        let bound = |table: VarId| {
            Term::leaf(Scalar::I32, Cell { var: table, index: Some(Box::new(object.clone())) })
        };
        let last = bound(OBJECT_END).with(BinOp::Sub, self.store.size(loc.ty).into());
        let (before, beyond) =
            (offset.clone().binary(BinOp::Lt, bound(OBJECT_START)), offset.clone().binary(BinOp::Gt, last));
        if matches!(self.store.kind(loc), Some(TypeKind::String { counted: false, .. })) {
            return self.when(before.or(beyond), |builder| builder.check_text(loc));
        }
        self.when(before.or(beyond), |builder| builder.raise(Fault::OutOfBounds));
    }

    /// The actual POU of an instance.
    pub fn pou_of(loc: &Loc) -> Option<PouId> {
        if let Some(Node::Parts { pou, .. }) = loc.node() { *pou } else { None }
    }
}
