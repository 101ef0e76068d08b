//! Lowering the statements of the IR.

use super::bindings::calls_owner_of;
use super::builder::Builder;
use super::codes;
use super::contracts::Contract;
use super::store::{Loc, index};
use super::terms::{Case, Cases};
use crate::analysis::visit::{Use, outer_places};
use crate::ir::{self, BinOp, Fault, Place, Root, Scalar, Step, StmtKind, TypeKind, Value};
use crate::model::{Probe, SiteKind, Stmt, Term};

/// Each loop is analysed again for every loop around it.
const MOST_NESTED_LOOPS: usize = 64;
/// More arms than this stand side by side, since every later stage recurses into what is nested.
const MOST_NESTED_ARMS: usize = 256;

impl Builder<'_> {
    pub fn body(&mut self, body: &[ir::Stmt]) {
        let mut rest = body;
        while let Some((stmt, later)) = rest.split_first() {
            if self.store.error.is_some() {
                return;
            }
            if !self.frame.at_caller {
                self.span = stmt.span;
            }
            rest = &later[self.with_its_call(stmt, later)..];
        }
    }

    /// Lowers a statement, and says how many of the `later` ones went with it. An in-out stands for one place while its call
    /// is lowered. So if it is bound through a pointer that may point at several instances, each gets the call too.
    fn with_its_call(&mut self, stmt: &ir::Stmt, later: &[ir::Stmt]) -> usize {
        let StmtKind::Bind { member, to } = &stmt.kind else {
            self.by_cases(stmt);
            return 0;
        };
        let several = self
            .unresolved(to)
            .map(|(pointer, ty)| (pointer, self.pointees(pointer, self.store.program.kind(ty), Some(ty))));
        let Some((pointer, cases)) = several.filter(|it| it.1.cases.len() > 1) else {
            self.by_cases(stmt);
            return 0;
        };
        let Some(call) = later.iter().position(|it| calls_owner_of(member, it)) else {
            self.unmodelled("a VAR_IN_OUT that is bound through a pointer long before its call");
            return 0;
        };
        // The call of one case ends the bindings that were made before this one.
        let earlier = self.bindings.clone();
        self.for_each_case(&cases, &|builder, loc| {
            builder.bindings.clone_from(&earlier);
            builder.resolving(pointer, loc, stmt);
            builder.body(&later[..=call]);
        });
        call + 1
    }

    /// Lowers a statement once for each instance that its pointers may point at.
    fn by_cases(&mut self, stmt: &ir::Stmt) {
        let places = outer_places(&stmt.kind);
        let Some((pointer, ty)) = places.iter().find_map(|(place, _)| self.unresolved(place)) else {
            let last_bytes = self.may_end_strings(places);
            self.stmt(stmt);
            return last_bytes
                .into_iter()
                .for_each(|(is_last, character)| self.doubt_end(is_last, character));
        };
        let cases = self.pointees(pointer, self.store.program.kind(ty), Some(ty));
        self.for_each_case(&cases, &|builder, loc| builder.resolving(pointer, loc, stmt));
    }

    fn for_each_case(&mut self, cases: &Cases, lower: &dyn Fn(&mut Self, &Loc)) {
        let astray = SiteKind::Unmodelled("a pointer to an instance that points at something else");
        let otherwise = (!cases.is_exhaustive).then(|| Stmt::Stop(self.site(astray)));
        self.dispatch(&cases.pointer, &cases.cases, &otherwise, lower);
    }

    /// Lowers a statement for the case that a pointer leads to an instance.
    fn resolving(&mut self, pointer: &ir::Term, instance: &Loc, stmt: &ir::Stmt) {
        let instance = self.pin(instance.clone());
        self.frame.resolved.push((pointer.clone(), instance));
        self.by_cases(stmt);
        self.frame.resolved.pop();
    }

    /// The characters of strings that a statement of the user's writes by an index, each with the condition that it is
    /// the last. A string in the memory is left out, since it is checked where it is read.
    fn may_end_strings(&mut self, places: Vec<(&ir::Place, Use)>) -> Vec<(Term, Option<Loc>)> {
        let (program, mut found) = (self.store.program, Vec::new());
        for (place, how) in places {
            if let Some((Step::Index(at), steps)) = place.steps.split_last()
                && matches!(program.scalar(place.ty), Some(Scalar::U8 | Scalar::U16))
                && matches!(how, Use::Write | Use::Passed(..) | Use::BoundTo(_))
                && !matches!(place.root, Root::Deref(_, ty) if !self.store.holds_instances(ty))
                && !self.frame.at_caller
            {
                let root = self.root(place);
                let text = self.follow(root, steps);
                if let (Some(&TypeKind::String { capacity, counted: false, .. }), Some(_)) =
                    (self.store.kind(&text), text.node())
                {
                    let (at, text) = (self.term(&at[0]), self.pin(text));
                    let is_last = self.pinned(at.with(BinOp::Eq, capacity.into()));
                    // What is bound to a block's in-out is written by a later statement.
                    let last =
                        (!matches!(how, Use::BoundTo(_))).then(|| self.store.element(&text, index(capacity)));
                    found.push((is_last, last));
                }
            }
        }
        found
    }

    /// A string whose last byte is not zero has no end, so whatever reads it may leave its object.
    fn doubt_end(&mut self, is_written: Term, last: Option<Loc>) {
        let is_open = last.map_or(Term::bool(true), |last| self.store.read(&last).with(BinOp::Ne, 0));
        self.when(is_written.and(is_open), |builder| {
            builder.nondet_branch(ir::Unspecified::Unterminated, |builder| builder.raise(Fault::OutOfBounds))
        });
    }

    /// Finds the case of a pointer by halving.
    fn dispatch(
        &mut self,
        pointer: &Term,
        cases: &[Case],
        otherwise: &Option<Stmt>,
        lower: &dyn Fn(&mut Self, &Loc),
    ) {
        match cases {
            [] => otherwise.iter().for_each(|stop| self.emit(stop.clone())),
            [case] => {
                let then = self.nested(|builder| lower(builder, &case.instance));
                if !then.is_empty() || otherwise.is_some() {
                    self.emit(Stmt::If(case.condition.clone(), then, Vec::from_iter(otherwise.clone())));
                }
            }
            _ => {
                let halves = <[_; 2]>::from(cases.split_at(cases.len() / 2));
                let is_lower = pointer.clone().with(BinOp::Lt, halves[1][0].first_handle);
                let [low, high] = halves
                    .map(|half| self.nested(|builder| builder.dispatch(pointer, half, otherwise, lower)));
                if !low.is_empty() || !high.is_empty() {
                    self.emit(Stmt::If(is_lower, low, high));
                }
            }
        }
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
                let (has_contract, stayed_in_bounds) =
                    (self.frame.contract != Contract::None, self.frame.stays_in_bounds);
                // The loop that stands for an entry's callers is none of the program's.
                let is_callers =
                    |it: &ir::Stmt| matches!(it.kind, StmtKind::Unspecified(_, ir::Unspecified::CallOrder));
                let is_exempt = has_contract || body.iter().any(is_callers);
                let kind = if is_exempt { SiteKind::LibraryLoop } else { SiteKind::Loop };
                let site = matches!(stmt.kind, StmtKind::Loop(..)).then(|| self.site(kind));
                self.frame.stays_in_bounds |= has_contract && site.is_some();
                let own = self.label();
                self.frame.labels.insert(*label, own);
                let outer_loops = self.loops;
                self.loops += usize::from(site.is_some());
                self.limit(self.loops, MOST_NESTED_LOOPS, "loops inside one another");
                let body = self.nested(|builder| builder.body(body));
                (self.loops, self.frame.stays_in_bounds) = (outer_loops, stayed_in_bounds);
                self.emit(if site.is_some() { Stmt::Loop(own, site, body) } else { Stmt::Block(own, body) });
            }
            StmtKind::Break(label) => self.emit(Stmt::Break(self.frame.labels[label])),
            StmtKind::Call(call) => self.call(call),
            StmtKind::Bind { member, to } => self.bind(member, to),
            StmtKind::Keep(place) => {
                let loc = self.locate(place);
                self.hand_over(&loc);
            }
            StmtKind::UseMember(stub) => self.use_member(stub.ty),
            StmtKind::Try { body, code, handler } => self.attempt(body, code.as_ref(), handler),
            StmtKind::Raise(Fault::OutOfBounds | Fault::StrayRead | Fault::NullPointer)
                if self.frame.stays_in_bounds => {}
            StmtKind::Raise(fault) => self.raise(*fault),
            StmtKind::CheckAccess(place, fault) => {
                let root = self.root(place);
                self.check_not_deleted(&root);
                // A handle leads to a whole instance, and what its in-outs stand for is checked where they are bound.
                if root.node().is_none() || place.root == Root::This {
                    let loc = self.follow(root, &place.steps);
                    self.check_access(&loc, *fault);
                }
            }
            StmtKind::Heap(event) => self.heap_event(event),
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
            StmtKind::Probe(ir::Probe::Arm(_)) => {}
            &StmtKind::Probe(ir::Probe::Numbered(number)) => {
                self.check(&ir::Term::bool(false), true, SiteKind::Probe(Probe::Placed(number)))
            }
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
                let is_pointer = matches!(self.store.kind(target), Some(TypeKind::Pointer(_)));
                let value = if is_pointer { self.term(term) } else { self.number(term) };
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
        if !then.is_empty() || !otherwise.is_empty() {
            self.emit(Stmt::If(condition, then, otherwise));
        }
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
        if fault == Fault::StrayRead {
            return self.stray_read();
        }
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
}
