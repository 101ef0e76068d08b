//! Calls that share their code.
//!
//! The first call of a routine on an instance is inlined. If that took many statements, all later calls share one
//! procedure. So a model has at most two copies of a large routine for each instance, however many chains of calls lead
//! there. A recursive call always gets a procedure, one for each level.

use super::builder::{Builder, Frame};
use super::lifetimes::Stores;
use super::store::{At, Loc, Node, NodeId, Shape};
use crate::ir::{Origin, RoutineId, RoutineKind, Scalar, Storage, TypeId, Unspecified};
use crate::model::{Procedure, SiteKind, Stmt, Term, VarId};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use std::sync::Arc;

/// A routine whose inlined code has no more statements than this is always inlined.
const LARGEST_INLINED: usize = 64;

/// A place, as far as the code for it depends on which place it is. `None` stands for a part that is computed.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Position {
    Cells(Option<NodeId>, Option<Term>),
    Bytes { shape: Shape, offset: Option<Term>, object: Option<Term>, bit: Option<u8>, via_pointer: bool },
}

impl Position {
    pub fn of(loc: &Loc, is_fixed: impl Fn(&Term) -> bool) -> Self {
        let part = |term: &Term| is_fixed(term).then(|| term.clone());
        match &loc.at {
            At::Cells(node, element) => Self::Cells(node.id(), part(element)),
            &At::Bytes { ref offset, ref object, bit, via_pointer } => {
                Self::Bytes { shape: loc.ty, offset: part(offset), object: part(object), bit, via_pointer }
            }
        }
    }
}

/// When some code runs.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Phase {
    /// Tasks of different priority may interrupt each other, so they must not share locals.
    resource_and_priority: Option<(usize, Option<u32>)>,
    starting: bool,
}

/// What a POU with no body may write.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Havocked {
    Place(Position),
    /// All the variables that such POUs have kept.
    Kept,
    /// All the values of these types, which hold instances, that a pointer can lead to.
    Instances(Vec<TypeId>),
}

/// For each of those that is large, the procedure that lets it take any value.
#[derive(Default)]
pub(super) struct Havocs(FxHashMap<(Havocked, Phase), (Arc<Procedure>, Rc<Stores>)>);

/// All that the code of a call depends on, besides the values of its arguments.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct CallKey {
    routine: RoutineId,
    /// The instance, and the arguments that are passed by reference.
    places: Vec<Position>,
    /// The VAR_IN_OUT of the blocks that are running.
    bindings: Vec<(NodeId, Position)>,
    /// The instance that failures are reported in. A function of the library that is shared cannot fail.
    instance: Option<Arc<str>>,
    phase: Phase,
    is_caught: bool,
    recursion: u32,
}

/// A procedure, and how to call it.
pub(super) struct Callee {
    procedure: Arc<Procedure>,
    pub locals: Vec<Loc>,
    /// The variables that take the computed parts of the places in the key.
    computed: Vec<VarId>,
    /// Inside a `__TRY`: whether it has raised a fault, and the fault's code.
    fault: Option<(VarId, Loc)>,
    stores: Stores,
}

/// What is known of the calls that have been lowered.
pub(super) enum Lowered {
    Inlined,
    Shared(Rc<Callee>),
}

pub(super) type Calls = FxHashMap<CallKey, Lowered>;

fn computed_parts(loc: &mut Loc) -> impl Iterator<Item = &mut Term> {
    let parts = match &mut loc.at {
        At::Cells(_, element) => [Some(element), None],
        At::Bytes { offset, object, .. } => [Some(offset), Some(object)],
    };
    parts.into_iter().flatten().filter(|part| part.as_const().is_none())
}

impl Builder<'_> {
    fn phase(&self) -> Phase {
        let configuration = &self.store.program.configuration;
        let priority = |task: usize| configuration.tasks[task].priority;
        let job = self.job.map(|job| &configuration.jobs[job]);
        Phase {
            resource_and_priority: job.map(|it| (it.resource, it.task.map(priority))),
            starting: self.starting,
        }
    }

    /// Lets a POU with no body write a place. Hundreds of them may each reach all the globals, so they share that code.
    pub fn havoc_externally(&mut self, loc: &Loc) {
        if computed_parts(&mut loc.clone()).next().is_some() {
            return self.havoc(loc, Unspecified::External);
        }
        self.shared_havoc(Havocked::Place(Position::of(loc, |_| true)), |builder| {
            builder.havoc(loc, Unspecified::External)
        });
    }

    /// Emits code that is the same wherever it stands for one `target`.
    pub fn shared_havoc(&mut self, target: Havocked, build: impl FnOnce(&mut Self)) {
        if !self.pointers.lends_nothing() {
            return build(self);
        }
        let key = (target, self.phase());
        if !self.havocs.0.contains_key(&key) {
            let (first, outer) = (VarId(self.store.vars.len() as u32), std::mem::take(&mut self.pointers));
            let (emitted, mut body) = (self.emitted, self.nested(build));
            let stores = std::mem::replace(&mut self.pointers, outer).into_stores(first);
            if self.emitted - emitted <= LARGEST_INLINED {
                self.out.append(&mut body);
                return self.note_stores(&stores);
            }
            let procedure = Procedure::new("havoc".into(), first..VarId(self.store.vars.len() as u32), body);
            self.havocs.0.insert(key.clone(), (procedure, stores.into()));
        }
        let (procedure, stores) = self.havocs.0[&key].clone();
        self.emit(Stmt::Call(procedure));
        self.note_stores(&stores);
    }

    /// `places` are the instance and the arguments that are passed by reference.
    pub fn call_key(&self, id: RoutineId, places: &[Loc], instance: &Arc<str>) -> CallKey {
        let program = self.store.program;
        let routine = &program.routines[id];
        let is_library_function = routine.origin != Origin::User && routine.kind == RoutineKind::Function;
        let bindings = self.bindings.iter().filter(|_| !is_library_function);
        CallKey {
            routine: id,
            places: places.iter().map(|loc| Position::of(loc, |part| part.as_const().is_some())).collect(),
            bindings: bindings
                .map(|(&at, loc)| (at, Position::of(loc, |_| true)))
                .sorted_by_key(|it| it.0)
                .collect(),
            instance: (!is_library_function).then(|| instance.clone()),
            phase: self.phase(),
            is_caught: !self.handlers.is_empty(),
            recursion: self.recursion,
        }
    }

    /// Whether later calls should share a routine whose inlining has emitted so many statements, and the sites from one on.
    pub fn is_worth_sharing(&self, id: RoutineId, statements: usize, first_site: usize) -> bool {
        let routine = &self.store.program.routines[id];
        // The library's failures are reported at the user's call, which a procedure does not know.
        let can_fail = || self.sites[first_site..].iter().any(|site| site.kind != SiteKind::LibraryLoop);
        statements > LARGEST_INLINED
            && routine.kind != RoutineKind::Generated
            && self.pointers.lends_nothing()
            && (routine.origin == Origin::User || routine.kind != RoutineKind::Function || !can_fail())
    }

    /// The procedure for a call, unless the call is to be inlined.
    pub fn callee(
        &mut self,
        key: &CallKey,
        is_recursive: bool,
        places: &[Loc],
        frame: &Frame,
    ) -> Option<Rc<Callee>> {
        match self.calls.get(key) {
            _ if !self.pointers.lends_nothing() => None,
            Some(Lowered::Shared(callee)) => Some(callee.clone()),
            None if !is_recursive => None,
            _ => {
                let callee = Rc::new(self.procedure(key.routine, places.to_vec(), frame));
                self.calls.insert(key.clone(), Lowered::Shared(callee.clone()));
                Some(callee)
            }
        }
    }

    fn procedure(&mut self, id: RoutineId, mut places: Vec<Loc>, frame: &Frame) -> Callee {
        let routine = &self.store.program.routines[id];
        let first = VarId(self.store.vars.len() as u32);
        let (outer_locals, outer_handlers) =
            (std::mem::take(&mut self.shared_locals), std::mem::take(&mut self.handlers));
        let outer_pointers = std::mem::take(&mut self.pointers);

        let mut computed = Vec::new();
        for part in places.iter_mut().flat_map(computed_parts) {
            computed.push(self.store.temporary("t", part.ty));
            *part = Term::leaf(part.ty, computed[computed.len() - 1].into());
        }
        let (mut places, mut locals) = (places.into_iter(), self.locals(id, &frame.instance));
        let this = frame.this.as_ref().and_then(|_| places.next());
        let references =
            locals.iter_mut().zip(&routine.locals).filter(|(_, var)| var.storage == Storage::Reference);
        references.zip(places).for_each(|((local, _), place)| *local = place);

        let fault = (!outer_handlers.is_empty()).then(|| {
            let code =
                Arc::new(Node::Scalar { var: self.store.temporary("fault", Scalar::U32), is_array: false });
            let code = self.store.enter(&code, super::store::index(0), Shape::Bare(Scalar::U32));
            (self.store.temporary("faulted", Scalar::Bool), code)
        });
        let frame = Frame { locals: locals.clone(), this, ..frame.clone() };
        let name = format!("{}.{}", frame.instance, routine.name);
        let mut body = Vec::new();
        if let Some((faulted, code)) = &fault {
            let caught = self.label();
            self.handlers.push((caught, Some(code.clone())));
            body.push(Stmt::Assign((*faulted).into(), Term::bool(true)));
            let mut attempt = self.nested(|builder| drop(builder.routine(id, frame)));
            attempt.push(Stmt::Assign((*faulted).into(), Term::bool(false)));
            body.push(Stmt::Block(caught, attempt));
        } else {
            body = self.nested(|builder| drop(builder.routine(id, frame)));
        }

        (self.shared_locals, self.handlers) = (outer_locals, outer_handlers);
        let stores = std::mem::replace(&mut self.pointers, outer_pointers).into_stores(first);
        let procedure = Procedure::new(name.into(), first..VarId(self.store.vars.len() as u32), body);
        Callee { procedure, locals, computed, fault, stores }
    }

    /// Calls a procedure whose arguments have been stored.
    pub fn call_procedure(&mut self, callee: &Callee, mut places: Vec<Loc>) {
        for (part, &var) in places.iter_mut().flat_map(computed_parts).zip(&callee.computed) {
            self.emit(Stmt::Assign(var.into(), part.clone()));
        }
        self.emit(Stmt::Call(callee.procedure.clone()));
        if let (Some((faulted, own_code)), Some((caught, code))) =
            (&callee.fault, self.handlers.last().cloned())
        {
            self.when(Term::leaf(Scalar::Bool, (*faulted).into()), |builder| {
                if let Some(code) = code {
                    builder
                        .store_scalar(&code, builder.store.read(own_code).cast(builder.store.scalar(&code)));
                }
                builder.emit(Stmt::Break(caught));
            });
        }
        self.note_stores(&callee.stores);
    }
}
