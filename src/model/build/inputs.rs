//! Which leaves the outside world can set. An input frozen by mistake is the easiest way to a false SAFE.

use super::escapes::places;
use super::signals::Part;
use super::store::{At, Loc, MEMORY, Shape, Store, element_count};
use super::writes::{Stored, Writes};
use crate::ir::{
    self, BinOp, GlobalId, PouKind, Program, Role, Root, Scalar, Step, StmtKind, Storage, TypeId, TypeKind,
};
use crate::model::{Cell, Input, Model, Port, Stmt, Term, Var, VarId, codes};
use rustc_hash::{FxHashMap, FxHashSet};
use stc_grammar::Diagnostic;
use stc_grammar::ast::{Area, Section};
use std::sync::Arc;

/// Each leaf that may be an input has a name and a port of its own.
const MOST_CANDIDATES: u64 = 1_000_000;

/// What a declaration says of the leaves inside it.
#[derive(Clone, Copy, PartialEq)]
enum Rule {
    Is(Role),
    /// `%Q`: free if the code never writes it.
    FreeUnlessWritten,
    /// A global: writable if the code never writes it, or only resets it.
    WritableUnlessSet,
}

struct Candidate<'p> {
    part: Part<'p>,
    rule: Rule,
}

/// Classifies every leaf, and gives the model a port for each input. The first `starting` statements
/// of the model are the cold start.
pub(super) fn open(model: &mut Model, store: &Store, starting: usize) -> Result<Vec<Input>, Diagnostic> {
    let candidates = candidates(store)?;
    let undecided = candidates.iter().filter(|candidate| !matches!(candidate.rule, Rule::Is(_)));
    let undecided = undecided.map(|candidate| store.cell(&candidate.part.loc).var).collect();
    let all: Vec<Cell> = candidates.iter().flat_map(|candidate| cells(store, &candidate.part.loc)).collect();
    let writes = Writes::of(model, &all, &undecided, starting);
    let mut inputs = Vec::new();
    let (mut snapshots, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
    let mut cold = None;
    for Candidate { part: Part { name, loc, place, variable, .. }, rule } in candidates {
        let (cell, value) = (store.cell(&loc), store.read(&loc));
        let ty = value.ty;
        let init = value.eval(&|cell: &Cell| model.vars[cell.var].init[cell.element().unwrap_or(0) as usize]);
        // In the memory a leaf is several bytes, of which the code may write only some.
        let parts = writes.stored(model, &store.carriers, &cells(store, &loc), bit(&loc));
        let stored = parts.iter().copied().max().unwrap_or(Stored::Nothing);
        let role = match rule {
            Rule::Is(role) => role,
            Rule::FreeUnlessWritten if stored == Stored::Nothing => Role::Free,
            Rule::WritableUnlessSet if stored != Stored::Other => Role::Writable,
            _ if parts.contains(&Stored::Nothing) => Role::Writable,
            _ => Role::State,
        };
        let Some(notation) = store.notation(&loc).filter(|_| role != Role::State) else { continue };
        // What keeps its value may keep one from outside the domain.
        let keeps_others = role == Role::Writable && stored == Stored::Other;
        // A terminal or a fieldbus delivers any bits, whatever type they are declared as.
        let is_wired = variable.is_some_and(|var| matches!(var.storage, Storage::Located(_)));
        let domain =
            if keeps_others || is_wired { Vec::new() } else { domain(store, loc.ty, ty.to_int(init)) };
        let mut port = Port {
            input: inputs.len(),
            var: cell.var,
            element: cell.element().unwrap_or(0),
            writable: role == Role::Writable,
            domain: Arc::from(domain),
        };
        if role == Role::Constant || cell.var == MEMORY {
            // The input gets a variable of its own, which is copied to where the program reads it.
            let own = Var {
                name: name.as_str().into(),
                notation: notation.clone(),
                init: vec![init],
                hidden: false,
            };
            (port.var, port.element) = (VarId::push(&mut model.vars, own), 0);
            let copy = store
                .writes(&loc, model.read(port.var))
                .into_iter()
                .map(|(cell, value)| Stmt::Assign(cell, value))
                .collect();
            if role == Role::Constant {
                let cold = *cold.get_or_insert_with(|| model.add_var("first_scan", Scalar::Bool, 1));
                before.push(Stmt::when(model.read(cold), copy));
            } else if matches!(place_storage(&store.part_at(&place)), Some(Storage::Located(_)))
                && !ty.is_float()
            {
                // Addresses may overlap, and one that is left alone must not undo another that is set.
                let old = model.add_var("unset", ty, 0);
                snapshots.push(Stmt::Assign(old.into(), value.clone()));
                before.push(Stmt::when(model.read(port.var).binary(BinOp::Ne, model.read(old)), copy));
            } else {
                before.extend(copy);
            }
            after.push(Stmt::Assign(port.var.into(), value));
        }
        model.ports.push(port);
        inputs.push(Input { name, notation, role, place });
    }
    after.extend(cold.map(|cold| Stmt::Assign(cold.into(), Term::bool(false))));
    model.body = [snapshots, before, std::mem::take(&mut model.body), after].into_iter().flatten().collect();
    Ok(inputs)
}

/// The cells of the free inputs, which are sampled whenever a task that reads them starts.
pub(super) fn sampled(store: &Store) -> Vec<Cell> {
    // Too many are reported when the inputs are opened.
    let free = candidates(store)
        .unwrap_or_default()
        .into_iter()
        .filter(|candidate| candidate.rule == Rule::Is(Role::Free));
    free.flat_map(|candidate| cells(store, &candidate.part.loc)).collect()
}

fn cells(store: &Store, loc: &Loc) -> Vec<Cell> {
    store.writes(loc, store.read(loc)).into_iter().map(|(cell, _)| cell).collect()
}

fn bit(loc: &Loc) -> Option<u8> {
    if let At::Bytes { bit, .. } = loc.at { bit } else { None }
}

fn place_storage<'p>(part: &Option<Part<'p>>) -> Option<&'p Storage> {
    Some(&part.as_ref()?.variable?.storage)
}

/// The values of an enumeration or subrange, and the initial one.
fn domain(store: &Store, shape: Shape, init: i128) -> Vec<(i128, i128)> {
    let Shape::Typed(mut ty) = shape else { return Vec::new() };
    while let TypeKind::Alias(base) = store.program.types[ty].kind {
        ty = base;
    }
    let mut ranges = match &store.program.types[ty].kind {
        &TypeKind::Subrange { low, high, .. } => vec![(low, high)],
        TypeKind::Enum { scalar, members } => {
            members.iter().map(|member| scalar.to_int(member.1)).map(|value| (value, value)).collect()
        }
        _ => return Vec::new(),
    };
    ranges.push((init, init));
    ranges.sort_unstable();
    let touching =
        |a: (i128, i128), b: (i128, i128)| if b.0 <= a.1 + 1 { Ok((a.0, a.1.max(b.1))) } else { Err((a, b)) };
    itertools::Itertools::coalesce(ranges.into_iter(), touching).collect()
}

/// The members of global instances that some statement stores in, or passes on, by the instance's name.
fn connected_members(program: &Program) -> FxHashSet<(GlobalId, &Step)> {
    let mut members = FxHashSet::default();
    for routine in &program.routines {
        ir::walk(routine.body.as_deref().unwrap_or_default(), &mut |stmt| {
            // The second place of an assignment is only read.
            let written = if matches!(stmt.kind, StmtKind::Assign(..)) { 1 } else { usize::MAX };
            for place in places(stmt).into_iter().take(written) {
                if let (Root::Global(id), Some(step)) = (&place.root, place.steps.first()) {
                    members.insert((*id, step));
                }
            }
        });
    }
    members
}

fn candidates<'p>(store: &Store<'p>) -> Result<Vec<Candidate<'p>>, Diagnostic> {
    let program = store.program;
    let mut search = Search {
        store,
        stated: FxHashMap::default(),
        found: indexmap::IndexMap::new(),
        plain: FxHashMap::default(),
        excess: None,
    };
    for (place, role) in &program.monitor.roles {
        if let Some(part) = store.part_at(place) {
            search.state(part, *role);
        }
    }
    let jobs: FxHashMap<GlobalId, _> =
        program.configuration.jobs.iter().map(|job| (job.instance, job)).collect();
    let arguments: FxHashSet<GlobalId> =
        jobs.values().flat_map(|job| job.arguments.iter().copied()).collect();
    let mut connected = None;
    for (id, var) in (0..).map(GlobalId).zip(&program.globals) {
        let part = store.part(id);
        if let (Some(job), TypeKind::Instance(pou)) = (jobs.get(&id), program.kind(var.ty)) {
            let inputs: FxHashSet<_> =
                job.inputs.iter().map(|&number| &program.pous[*pou].members[number as usize].name).collect();
            for member in store.inner_parts(&part) {
                let free = member.variable.is_some_and(|var| inputs.contains(&var.name));
                search.visit(member, Rule::Is(if free { Role::Free } else { Role::State }));
            }
        } else if arguments.contains(&id) {
            search.visit(Part { variable: None, ..part }, Rule::Is(Role::Free));
        } else {
            // An input of a called program that no caller connects is open, even if the program writes it.
            if matches!(program.kind(var.ty), TypeKind::Instance(pou) if program.pous[*pou].kind == PouKind::Program)
            {
                let connected = connected.get_or_insert_with(|| connected_members(program));
                for member in store.inner_parts(&part) {
                    let is_input = member.variable.is_some_and(|var| var.section == Section::Input);
                    if is_input && !connected.contains(&(id, &member.place.steps[0])) {
                        search.visit(member, Rule::Is(Role::Writable));
                    }
                }
            }
            search.visit(
                part,
                if var.section == Section::Stat { Rule::Is(Role::State) } else { Rule::WritableUnlessSet },
            );
        }
    }
    if let Some(Part { name, place, .. }) = search.excess {
        let message = format!("with `{name}` over a million values could be set from outside");
        let span = if let Root::Global(id) = place.root { Some(program.globals[id].span) } else { None };
        let error = Diagnostic { span, ..codes::TOO_LARGE.unplaced(message) };
        return Err(error.help("every element of an input or a global counts; a program's own VAR does not"));
    }
    search.found.extend(search.stated);
    Ok(search.found.into_values().collect())
}

/// A leaf: its variable, its element or byte, its bit, and its type.
type Key = (VarId, Option<u32>, Option<u8>, Scalar);

struct Search<'a, 'p> {
    store: &'a Store<'p>,
    /// What the property file says, which outranks the declarations.
    stated: FxHashMap<Key, Candidate<'p>>,
    found: indexmap::IndexMap<Key, Candidate<'p>>,
    plain: FxHashMap<TypeId, bool>,
    /// The part with which there would be too many.
    excess: Option<Part<'p>>,
}

impl<'p> Search<'_, 'p> {
    fn key(&self, part: &Part) -> Option<Key> {
        let (scalar, cell) = (self.store.notation(&part.loc)?.scalar(), self.store.cell(&part.loc));
        Some((cell.var, cell.element(), bit(&part.loc), scalar))
    }

    /// Whether there is room for the leaves of a part, judged before they are listed.
    fn admits(&mut self, part: &Part<'p>) -> bool {
        let taken = self.found.len().max(self.stated.len()) as u64;
        let leaves = if let Shape::Typed(ty) = part.loc.ty { self.least_leaves(ty) } else { 1 };
        if self.excess.is_none() && taken + leaves > MOST_CANDIDATES {
            self.excess = Some(part.clone());
        }
        self.excess.is_none()
    }

    /// A structure or an instance counts as one, since its parts are judged in their turn.
    fn least_leaves(&self, ty: TypeId) -> u64 {
        match self.store.program.kind(ty) {
            TypeKind::Array { element, dims } => u64::from(element_count(dims)) * self.least_leaves(*element),
            TypeKind::String { capacity, .. } => (*capacity).into(),
            _ => 1,
        }
    }

    fn state(&mut self, part: Part<'p>, role: Role) {
        if !self.admits(&part) {
            return;
        }
        match self.key(&part) {
            Some(key) => drop(self.stated.insert(key, Candidate { part, rule: Rule::Is(role) })),
            None => self.store.inner_parts(&part).for_each(|inner| self.state(inner, role)),
        }
    }

    /// Whether nothing inside a type is located or exposed.
    fn is_plain(&mut self, ty: TypeId) -> bool {
        if let Some(&plain) = self.plain.get(&ty) {
            return plain;
        }
        let program = self.store.program;
        let plain = match program.kind(ty) {
            TypeKind::Array { element, .. } => self.is_plain(*element),
            TypeKind::Struct { fields, .. } => {
                fields.iter().all(|field| field.area.is_none() && !field.exposed && self.is_plain(field.ty))
            }
            TypeKind::Instance(pou) => program.pous[*pou].members.iter().all(|var| match var.storage {
                Storage::Located(_) => false,
                Storage::External(_) | Storage::Reference => true,
                _ => !var.exposed && self.is_plain(var.ty),
            }),
            _ => true,
        };
        self.plain.insert(ty, plain);
        plain
    }

    fn visit(&mut self, part: Part<'p>, outer: Rule) {
        let located = part.variable.and_then(|var| {
            if let Storage::Located(address) = &var.storage { Some(address.area) } else { None }
        });
        let exposed =
            part.variable.is_some_and(|var| var.exposed) || part.field.is_some_and(|field| field.exposed);
        let rule = match located.or(part.field.and_then(|field| field.area)) {
            Some(Area::Input) => Rule::Is(Role::Free),
            _ if outer == Rule::Is(Role::Free) => outer,
            _ if part.variable.is_some_and(|var| var.constant) => Rule::Is(Role::State),
            _ if exposed => Rule::Is(Role::Writable),
            Some(Area::Memory) => Rule::Is(Role::Writable),
            Some(Area::Output) => Rule::FreeUnlessWritten,
            None if part.variable.is_some_and(|var| var.hidden) => Rule::Is(Role::State),
            None => outer,
        };
        // That the code writes one bit of a byte says nothing about the others.
        let is_undecided = part.field.is_some_and(|field| field.packed) && !matches!(rule, Rule::Is(_));
        let rule = if is_undecided { Rule::Is(Role::Writable) } else { rule };
        let Shape::Typed(ty) = part.loc.ty else { return self.leaf(part, rule) };
        if rule == Rule::Is(Role::State) && self.is_plain(ty) || !self.admits(&part) {
            return;
        }
        match self.store.program.kind(ty) {
            // The outside world has no addresses to give, unless the pointer is itself an input.
            TypeKind::Pointer(_) if rule != Rule::Is(Role::Free) => {}
            kind if kind.scalar().is_some() => self.leaf(part, rule),
            _ => {
                for inner in self.store.inner_parts(&part) {
                    // Of a global instance, only the inputs are there for others to write.
                    let private =
                        inner.variable.is_some_and(|var| var.section != Section::Input || var.name.is("EN"));
                    self.visit(
                        inner,
                        if private && rule == Rule::WritableUnlessSet { Rule::Is(Role::State) } else { rule },
                    );
                }
            }
        }
    }

    fn leaf(&mut self, part: Part<'p>, rule: Rule) {
        if let Some(key) = self.key(&part).filter(|_| rule != Rule::Is(Role::State)) {
            self.found.entry(key).or_insert(Candidate { part, rule });
        }
    }
}
