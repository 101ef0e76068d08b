//! The variables that code with no body has been handed, and that any such code may write later.
//!
//! ```text
//! link.Attach(level);
//! level := 0;
//! Poll();              // may write `level`, since a library can keep its address anywhere
//! ```
//!
//! No address is taken, so these variables stay out of the memory, where every stray pointer could lead to them. A call
//! may be lowered before the statement that hands a variable over. The plant is then lowered again, as for `points_to.rs`.

use super::builder::Builder;
use super::callbacks::Callbacks;
use super::sharing::{Havocked, Position};
use super::store::{At, Loc, MEMORY, Node, Shape, Store, index};
use crate::analysis::address_taken::hides_addresses;
use crate::analysis::calls::CallGraph;
use crate::analysis::visit::each_statement;
use crate::ir::{
    Origin, PouId, Program, Routine, RoutineId, StmtKind, TypeId, TypeKind, Unspecified, Variable,
};
use crate::model::{Stmt, VarId};
use indexmap::{IndexMap, IndexSet};
use rustc_hash::FxHashSet;
use stc_grammar::ast::Section;
use std::ops::Range;

/// A routine, and the number of one of its local variables.
type Local = (RoutineId, u32);

#[derive(Default)]
pub(super) struct Kept {
    /// The places that last. One whose position is computed stands for all that it could be.
    lasting: IndexMap<Position, Loc>,
    /// A local counts as handed over in every call of its routine.
    locals: FxHashSet<Local>,
    /// Code with no body may have a pointer to data.
    has_memory: bool,
    /// The types of what it has been given that may hold pointers to instances.
    holders: IndexSet<TypeId>,
    /// The size of all that when this pass first relied on it.
    asked: Option<usize>,
    /// The POUs that have a routine with no body.
    pous: FxHashSet<PouId>,
    /// For each routine: whether a call of it may run code with no body. It is empty if none may.
    leads_out: Vec<bool>,
    /// The variables of the model that this pass has made for each local, in ascending order.
    made: Vec<(Range<VarId>, Local)>,
    /// The first variable of the model that does not last, and the first such byte of the memory.
    first_local: u32,
    first_local_byte: u64,
}

/// stc's own functions with no body keep nothing.
fn is_foreign(routine: &Routine) -> bool {
    routine.body.is_none() && routine.origin == Origin::User
}

/// The parameters and the inputs of those of some routines whose source is missing.
fn given_to_libraries<'p>(
    program: &'p Program,
    routines: &[RoutineId],
) -> impl Iterator<Item = &'p Variable> {
    let missing = routines.iter().map(|&id| &program.routines[id]).filter(|it| !it.is_unread);
    missing.flat_map(|routine| {
        let members = routine.owner.into_iter().flat_map(|pou| &program.pous[pou].members);
        routine.locals[..routine.params].iter().chain(members).filter(|it| it.section != Section::Output)
    })
}

impl Kept {
    pub fn new(store: &Store, calls: &CallGraph) -> Self {
        let program = store.program;
        let is_abstract = |it: &Routine| it.owner.is_some_and(|pou| program.pous[pou].body.is_none());
        let mut outside: Vec<_> = RoutineId::all(&program.routines)
            .filter(|&id| is_foreign(&program.routines[id]) && !is_abstract(&program.routines[id]))
            .collect();
        if outside.is_empty() {
            return Self::default();
        }
        let given: IndexSet<TypeId> = given_to_libraries(program, &outside).map(|it| it.ty).collect();
        let has_memory =
            hides_addresses(program) || given.iter().any(|&ty| store.holds_pointer(Shape::Typed(ty)));
        let mut callbacks = Callbacks::default();
        let holders = given.into_iter().filter(|&ty| callbacks.leads_to_instances(store, ty)).collect();
        let pous = outside.iter().filter_map(|&id| program.routines[id].owner).collect();
        each_statement(program, &mut |routine, kind| {
            outside.extend(matches!(kind, StmtKind::UseMember(_)).then_some(routine))
        });
        Self {
            has_memory,
            holders,
            pous,
            leads_out: calls.leading_to(outside),
            first_local: store.vars.len() as u32,
            first_local_byte: store.vars[MEMORY].init.len() as u64,
            ..Self::default()
        }
    }

    pub fn is_possible(&self) -> bool {
        !self.leads_out.is_empty()
    }

    /// Notes that these variables of the model have been made for a local.
    pub fn note_local(&mut self, vars: Range<VarId>, local: Local) {
        if self.is_possible() && !vars.is_empty() {
            self.made.push((vars, local));
        }
    }

    /// The local that a variable of the model belongs to.
    fn local_of(&self, var: VarId) -> Option<Local> {
        let (vars, local) = self.made.get(self.made.partition_point(|it| it.0.end <= var))?;
        vars.contains(&var).then_some(*local)
    }

    fn size(&self) -> usize {
        self.lasting.len() + self.locals.len() + usize::from(self.has_memory) + self.holders.len()
    }

    /// Ends a pass. True if every call was lowered with all that is ever handed over.
    pub fn is_complete(&mut self) -> bool {
        self.made.clear();
        self.asked.take().is_none_or(|size| size == self.size())
    }
}

/// Some variable of the model that holds a part of a place.
fn any_var(loc: &Loc) -> Option<VarId> {
    let mut found = None;
    loc.node()?.walk(&mut |node| {
        if let Node::Scalar { var, .. } = *node {
            found = found.or(Some(var));
        }
    });
    found
}

impl Builder<'_> {
    /// Whether some of the code of an instance has no body.
    pub fn can_keep(&self, instance: &Loc) -> bool {
        Self::pou_of(instance)
            .is_some_and(|pou| self.store.program.lineage(pou).any(|pou| self.kept.pous.contains(&pou)))
    }

    /// Notes that code with no body is handed a place.
    pub fn hand_over(&mut self, loc: &Loc) {
        if !self.kept.is_possible() {
            return;
        }
        self.kept.has_memory |= self.store.holds_pointer(loc.ty);
        if let Shape::Typed(ty) = loc.ty
            && self.callbacks.leads_to_instances(&self.store, ty)
        {
            self.kept.holders.insert(ty);
        }
        let kept = &mut self.kept;
        let lasts = match &loc.at {
            At::Cells(node, _) => {
                let lasts = any_var(loc).is_some_and(|var| var.0 < kept.first_local);
                node.walk(&mut |part| kept.has_memory |= !lasts && matches!(part, Node::Memory { .. }));
                lasts
            }
            At::Bytes { offset, via_pointer, .. } => {
                let lasts = !via_pointer && offset.as_const().is_some_and(|at| at < kept.first_local_byte);
                kept.has_memory |= !lasts;
                lasts
            }
        };
        if lasts {
            let position = Position::of(loc, |part| part.as_const().is_some());
            kept.lasting.entry(position).or_insert_with(|| loc.clone());
        } else if let Some(local) = any_var(loc).and_then(|var| kept.local_of(var)) {
            kept.locals.insert(local);
        }
    }

    /// Lets a routine that is about to be called keep the arguments that it is given by reference, if it has no body. If
    /// it may come to such code, that may write the locals of the caller, which the callee's own code cannot name.
    pub fn prepare_for_outside(&mut self, callee: RoutineId, by_reference: &[Loc]) {
        let routine = &self.store.program.routines[callee];
        if is_foreign(routine) && !routine.is_unread {
            by_reference.iter().for_each(|loc| self.hand_over(loc));
        }
        if self.kept.leads_out.get(callee.index()) == Some(&true) {
            self.write_kept_locals();
        }
    }

    /// What a property of a stub may do: all that its body may, besides changing the stub.
    pub fn use_member(&mut self, stub: TypeId) {
        let &TypeKind::Instance(pou) = self.store.program.kind(stub) else { return };
        let stub = &self.store.program.pous[pou];
        let Some(body) = stub.body else { return };
        self.write_kept_locals();
        // All the uses of one stub count as one place.
        let span = std::mem::replace(&mut self.span, stub.span);
        self.run_outside(body, &[]);
        self.span = span;
    }

    fn write_kept_locals(&mut self) {
        self.kept.asked.get_or_insert(self.kept.size());
        if self.kept.locals.is_empty() {
            return;
        }
        let in_sight = self.frame.locals.iter().chain(&self.frame.this).chain(self.bindings.values());
        let is_kept = |loc: &&Loc| {
            any_var(loc)
                .and_then(|var| self.kept.local_of(var))
                .is_some_and(|it| self.kept.locals.contains(&it))
        };
        for loc in in_sight.filter(is_kept).cloned().collect::<Vec<_>>() {
            self.havoc(&loc, Unspecified::External);
        }
    }

    /// Lets code with no body write all that lasts and has been handed over, and through the pointers that it has been
    /// given. Those include the pointers in the places that it `sees` now.
    pub fn write_kept(&mut self, routine: RoutineId, sees: &[Loc]) {
        let mut has_memory = sees.iter().any(|loc| self.store.holds_pointer(loc.ty));
        let typed = |loc: &Loc| if let Shape::Typed(ty) = loc.ty { Some(ty) } else { None };
        let mut holders: Vec<TypeId> = sees.iter().filter_map(typed).collect();
        if is_foreign(&self.store.program.routines[routine]) {
            self.kept.asked.get_or_insert(self.kept.size());
            has_memory |= self.kept.has_memory;
            holders.extend(&self.kept.holders);
            self.shared_havoc(Havocked::Kept, |builder| {
                for loc in builder.kept.lasting.values().cloned().collect::<Vec<_>>() {
                    match &loc.at {
                        At::Cells(node, element) if element.as_const().is_none() => builder.havoc_node(node),
                        _ => builder.havoc_externally(&loc),
                    }
                }
            });
        }
        self.follow_pointers(holders.into_iter(), has_memory);
    }

    /// Lets a POU with no body write every element of a node.
    pub fn havoc_node(&mut self, node: &Node) {
        node.walk(&mut |node| match *node {
            Node::Scalar { var, is_array: false } => {
                self.emit(Stmt::Havoc(var.into(), Unspecified::External))
            }
            Node::Scalar { var, .. } => {
                self.havoc_elements(var, 0, index(self.store.vars[var].init.len() as u32))
            }
            Node::Memory { start, end, .. } => self.havoc_elements(MEMORY, start, index(end - start)),
            _ => {}
        });
    }
}
