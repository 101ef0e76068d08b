//! Which leaves the outside world can set. An input frozen by mistake is the easiest way to a false SAFE.

use super::signals::Part;
use super::store::{At, MEMORY, OBJECT_END, Shape, Store, element_count};
use crate::ir::{BinOp, ExprKind, GlobalId, Role, Root, Scalar, Storage, TypeId, TypeKind, UnOp};
use crate::model::ranges::{Precision, analyse};
use crate::model::{Cell, Input, Model, Port, Stmt, Term, Traits, Var, VarId, codes, unwidened, walk};
use itertools::Itertools;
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

/// Classifies every leaf, and gives the model a port for each input.
pub(super) fn open(model: &mut Model, store: &Store) -> Result<Vec<Input>, Diagnostic> {
    let candidates = candidates(store)?;
    let writes = Writes::of(model, store, &candidates);
    let mut inputs = Vec::new();
    let (mut snapshots, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
    let mut cold = None;
    for Candidate { part: Part { name, loc, place, .. }, rule } in candidates {
        let (cell, value) = (store.cell(&loc), store.read(&loc));
        let ty = value.ty;
        let init = value.eval(&|cell: &Cell| model.vars[cell.var].init[cell.element().unwrap_or(0) as usize]);
        // In the memory a leaf is several bytes, of which the code may write only some.
        let parts = store.writes(&loc, Term::constant(ty, init)).into_iter();
        let parts =
            parts.map(|(cell, part)| writes.stored(&cell, part.as_const().unwrap_or(init), &mut Vec::new()));
        let (least, stored) = parts.minmax().into_option().unwrap_or((Stored::Nothing, Stored::Nothing));
        let role = match rule {
            Rule::Is(role) => role,
            Rule::FreeUnlessWritten if stored == Stored::Nothing => Role::Free,
            Rule::WritableUnlessSet if stored != Stored::Other => Role::Writable,
            _ if least == Stored::Nothing => Role::Writable,
            _ => Role::State,
        };
        let Some(notation) = store.notation(&loc).filter(|_| role != Role::State) else { continue };
        // What keeps its value may keep one from outside the domain.
        let keeps_others = role == Role::Writable && stored == Stored::Other;
        let domain = if keeps_others { Vec::new() } else { domain(store, loc.ty, ty.to_int(init)) };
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
    ranges.into_iter().coalesce(touching).collect()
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
        Some((
            cell.var,
            cell.element(),
            if let At::Bytes { bit, .. } = part.loc.at { bit } else { None },
            scalar,
        ))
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

/// What the code stores in a leaf.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Stored {
    Nothing,
    InitialValue,
    Other,
}

struct Write {
    first: u32,
    last: u32,
    value: Term,
}

struct Writes<'a> {
    all: FxHashMap<VarId, Vec<Write>>,
    vars: Vec<Var>,
    /// The variables that may be inputs, the memory, and those that a proof lets take any value.
    unknown: FxHashSet<VarId>,
    carriers: &'a FxHashSet<VarId>,
}

/// The effort spent on the indices of writes, beyond which each is taken to reach its whole array.
const FUEL: u64 = 3_000_000;
/// The copies through which a constant is followed.
const LONGEST_CHAIN: u32 = 2;

impl<'a> Writes<'a> {
    fn of(model: &Model, store: &'a Store, candidates: &[Candidate]) -> Self {
        let open = candidates.iter().filter(|candidate| !matches!(candidate.rule, Rule::Is(_)));
        let open: FxHashSet<VarId> = open.map(|candidate| store.cell(&candidate.part.loc).var).collect();
        let mut indexed = false;
        walk(&model.body, &mut |stmt| {
            indexed |= stmt.target().is_some_and(|cell| cell.element().is_none() && open.contains(&cell.var))
        });
        // The ranges of indices are those of a model in which every candidate is an input.
        let trial = indexed.then(|| {
            let cells = candidates
                .iter()
                .flat_map(|candidate| store.writes(&candidate.part.loc, store.read(&candidate.part.loc)));
            let port = |(cell, _): (Cell, Term)| Port {
                input: 0,
                var: cell.var,
                element: cell.element().unwrap_or(0),
                writable: true,
                domain: Arc::from([]),
            };
            Model { ports: cells.map(port).collect(), ..model.clone() }
        });
        let analysis = trial
            .as_ref()
            .and_then(|trial| analyse(trial, &Traits::of(trial), Precision::PLAIN, FUEL, &|| false));
        let mut unknown: FxHashSet<VarId> =
            candidates.iter().map(|candidate| store.cell(&candidate.part.loc).var).collect();
        unknown.insert(MEMORY);
        let object = |byte: u32| model.vars[OBJECT_END].init.partition_point(|&end| end <= byte.into());
        let mut all: FxHashMap<VarId, Vec<Write>> = FxHashMap::default();
        walk(&trial.as_ref().unwrap_or(model).body, &mut |stmt| {
            let Stmt::Assign(cell, value) = stmt else {
                return unknown.extend(stmt.target().map(|cell| cell.var));
            };
            let reached = analysis
                .as_ref()
                .and_then(|analysis| analysis.findings.elements.get(&stmt.identity()).copied());
            let whole = (0, model.vars[cell.var].init.len() as u32 - 1);
            let (first, last) = cell.element().map(|element| (element, element)).or(reached).unwrap_or(whole);
            // A pointer that may be anywhere is no evidence that any one variable is written.
            if cell.var != MEMORY || object(first) == object(last) {
                all.entry(cell.var).or_default().push(Write { first, last, value: value.clone() });
            }
        });
        Self { all, vars: model.vars.clone(), unknown, carriers: &store.carriers }
    }

    /// `through` holds the variables whose value has been handed on to this one by VAR_IN_OUT.
    fn stored(&self, cell: &Cell, init: u64, through: &mut Vec<VarId>) -> Stored {
        let writes = self.all.get(&cell.var).into_iter().flatten();
        let writes = writes.filter(|write| {
            cell.element().is_none_or(|element| (write.first..=write.last).contains(&element))
        });
        through.push(cell.var);
        let stored = writes
            .map(|write| self.value(&write.value, cell, init, through))
            .max()
            .unwrap_or(Stored::Nothing);
        through.pop();
        stored
    }

    fn value(&self, value: &Term, cell: &Cell, init: u64, through: &mut Vec<VarId>) -> Stored {
        match &unwidened(value).kind {
            ExprKind::Const(bits) if *bits == init => Stored::InitialValue,
            ExprKind::Leaf(source)
                if source.var == cell.var
                    && (cell.var != MEMORY && source.index.is_none() || source == cell) =>
            {
                Stored::Nothing
            }
            ExprKind::Leaf(source) if source.var != cell.var && self.hands_back(cell.var, source.var) => {
                if self.carriers.contains(&source.var) && !through.contains(&source.var) {
                    let alike = self.vars[source.var].init.len() == self.vars[cell.var].init.len();
                    let index = if alike { cell.index.clone() } else { source.index.clone() };
                    self.stored(&Cell { var: source.var, index }, init, through)
                } else if through.len() > 1 {
                    // The copy into a carrier, from this caller or another.
                    Stored::Nothing
                } else {
                    Stored::Other
                }
            }
            ExprKind::Leaf(source) if self.only_holds(source, init, LONGEST_CHAIN) => Stored::InitialValue,
            ExprKind::Select(all) => {
                self.value(&all[1], cell, init, through).max(self.value(&all[2], cell, init, through))
            }
            // Arithmetic is done in a wider type, and cut down when it is stored.
            ExprKind::Unary(UnOp::Cast, inner) if init == 0 && inner.ty.is_integer() => {
                self.value(inner, cell, init, through).max(Stored::InitialValue)
            }
            // `command := command AND NOT done` can only clear it, and so can `command.0 := FALSE`.
            ExprKind::Binary(op @ (BinOp::And | BinOp::Or), both)
                if init == u64::from(*op == BinOp::Or) && (*op == BinOp::And || value.ty == Scalar::Bool) =>
            {
                both.iter()
                    .map(|side| self.value(side, cell, init, through))
                    .min()
                    .map_or(Stored::Other, |side| side.max(Stored::InitialValue))
            }
            _ => Stored::Other,
        }
    }

    /// Whether a cell has one value for ever, as an empty structure does that is kept to clear another.
    fn only_holds(&self, cell: &Cell, value: u64, copies: u32) -> bool {
        let stores_it = |write: &Write| match &write.value.kind {
            ExprKind::Leaf(source) => copies > 0 && self.only_holds(source, value, copies - 1),
            _ => write.value.as_const() == Some(value),
        };
        let init = &self.vars[cell.var].init;
        let starts = cell.element().and_then(|at| init.get(at as usize..=at as usize)).unwrap_or(init);
        !self.unknown.contains(&cell.var)
            && starts.iter().all(|&start| start == value)
            && self.all.get(&cell.var).into_iter().flatten().all(stores_it)
    }

    /// Whether one variable is also copied into another that is copied into it.
    fn hands_back(&self, var: VarId, source: VarId) -> bool {
        let is_var = |write: &Write| matches!(&write.value.kind, ExprKind::Leaf(cell) if cell.var == var);
        self.all.get(&source).is_some_and(|writes| writes.iter().any(is_var))
    }
}
