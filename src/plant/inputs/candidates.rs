//! The leaves that may be inputs, by what their declarations and the property file say.

use crate::analysis::visit::{Use, each_statement, outer_places};
use crate::ir::{
    self, Channel, GlobalId, PouKind, Program, Role, Root, Scalar, Step, Storage, TypeId, TypeKind,
};
use crate::model::VarId;
use crate::plant::codes;
use crate::plant::signals::Part;
use crate::plant::store::{At, Shape, Store, element_count};
use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use stc_grammar::Diagnostic;
use stc_grammar::ast::{Area, Section};

/// Each leaf that may be an input has a name and a port of its own.
const MOST_CANDIDATES: u64 = 1_000_000;

/// What a declaration says of the leaves inside it. Where two say different things of one leaf, the greater counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(in crate::plant) enum Rule {
    State,
    /// A global or `%Q`: writable in the bits that the code does not compute.
    WritableUnlessComputed,
    Writable,
    Free,
    Constant,
}

impl From<Role> for Rule {
    fn from(role: Role) -> Self {
        match role {
            Role::State | Role::Event => Self::State,
            Role::Writable => Self::Writable,
            Role::Free => Self::Free,
            Role::Constant => Self::Constant,
        }
    }
}

pub(in crate::plant) struct Candidate<'p> {
    pub part: Part<'p>,
    pub rule: Rule,
    /// It is located or shares its memory, so it takes any bits, whatever its type allows.
    pub is_raw: bool,
    /// It is at `%I`, so it changes only when a task samples it.
    pub is_sampled: bool,
    /// The property file gives it its role.
    pub is_listed: bool,
    /// A symbol configuration exposes it.
    pub is_symbol: bool,
    /// For a character or the length of a string: a number that all the parts of that string share.
    pub string: Option<usize>,
    /// The bytes of the located value that it is a part of, if that lies in the memory.
    pub image: Option<(u32, u32)>,
}

impl Candidate<'_> {
    pub fn is(&self, role: Role) -> bool {
        self.rule == role.into()
    }
}

pub(in crate::plant) fn candidates<'p>(store: &Store<'p>) -> Result<Vec<Candidate<'p>>, Diagnostic> {
    let program = store.program;
    let (found, unlocated) = Default::default();
    let mut search = Search { store, found, unlocated, strings: 0, excess: None, is_stated: false };
    search.declarations();
    _ = program.exposed.iter().all(|(region, channel)| {
        region.all_places(program, &mut |place| {
            if let Some(part) = store.part_at(place) {
                let is_symbol = *channel == Channel::Symbols;
                search.visit(part, Around { is_symbol, ..search.around(place, Rule::Writable) });
            }
            search.excess.is_none()
        })
    });
    search.is_stated = true;
    for (place, role) in &program.monitor.roles {
        if let Some(part) = store.part_at(place) {
            search.visit(part, search.around(place, (*role).into()));
        }
    }
    if let Some(Part { name, place, .. }) = search.excess {
        let message = format!("with `{name}` over a million values could be set from outside");
        let span = if let Root::Global(id) = place.root { Some(program.globals[id].span) } else { None };
        let error = Diagnostic { span, ..codes::TOO_LARGE.unplaced(message) };
        return Err(error.help("every element of an input or a global counts; a program's own VAR does not"));
    }
    Ok(search.found.into_values().filter(|candidate| candidate.rule != Rule::State).collect())
}

/// The members of global instances that some statement stores in, or passes on, by the instance's name.
fn connected_members(program: &Program) -> FxHashSet<(GlobalId, &Step)> {
    let mut members = FxHashSet::default();
    each_statement(program, &mut |_, kind| {
        for (place, _) in outer_places(kind).into_iter().filter(|(_, how)| !matches!(how, Use::Read)) {
            if let (Root::Global(id), Some(step)) = (&place.root, place.steps.first()) {
                members.insert((*id, step));
            }
        }
    });
    members
}

/// What the values around a part say of it.
#[derive(Clone, Copy)]
struct Around {
    rule: Rule,
    is_raw: bool,
    is_sampled: bool,
    is_symbol: bool,
    string: Option<usize>,
    image: Option<(u32, u32)>,
}

impl From<Rule> for Around {
    fn from(rule: Rule) -> Self {
        Self { rule, is_raw: false, is_sampled: false, is_symbol: false, string: None, image: None }
    }
}

/// A leaf: its variable, its element or byte, its bit, and its type.
type Key = (VarId, Option<u32>, Option<u8>, Scalar);

struct Search<'a, 'p> {
    store: &'a Store<'p>,
    found: IndexMap<Key, Candidate<'p>, FxBuildHasher>,
    /// For each type, whether nothing inside it has an address.
    unlocated: FxHashMap<TypeId, bool>,
    strings: usize,
    /// The part with which there would be too many.
    excess: Option<Part<'p>>,
    /// The rule comes from the property file, which outranks the declarations.
    is_stated: bool,
}

impl<'p> Search<'_, 'p> {
    fn declarations(&mut self) {
        let (store, program) = (self.store, self.store.program);
        let jobs = || program.configuration.jobs.iter();
        let mut free_members: FxHashMap<GlobalId, _> =
            jobs().map(|job| (job.instance, &job.inputs)).collect();
        free_members.extend(jobs().flat_map(|job| &job.blocks).map(|(block, inputs)| (*block, inputs)));
        let arguments: FxHashSet<GlobalId> = jobs().flat_map(|job| job.arguments.iter().copied()).collect();
        let mut connected = None;
        for (id, var) in (0..).map(GlobalId).zip(&program.globals) {
            let part = store.part(id);
            if let Some(inputs) = free_members.get(&id) {
                let inputs: FxHashSet<_> = inputs.iter().map(|&number| Step::Field(number)).collect();
                for member in store.inner_parts(&part) {
                    let rule = if inputs.contains(&member.place.steps[0]) { Rule::Free } else { Rule::State };
                    self.visit(member, rule.into());
                }
            } else if arguments.contains(&id) {
                self.visit(Part { variable: None, ..part }, Rule::Free.into());
            } else {
                // An input of a called program that no caller connects is open, even if the program writes it.
                if matches!(program.kind(var.ty), TypeKind::Instance(pou) if program.pous[*pou].kind == PouKind::Program)
                {
                    let connected = connected.get_or_insert_with(|| connected_members(program));
                    for member in store.inner_parts(&part) {
                        let is_input = member.variable.is_some_and(|var| var.section == Section::Input);
                        if is_input && !connected.contains(&(id, &member.place.steps[0])) {
                            self.visit(member, Rule::Writable.into());
                        }
                    }
                }
                // A global output holds what a method of the entry gave back.
                let is_closed = matches!(var.section, Section::Stat | Section::Output);
                let rule = if is_closed { Rule::State } else { Rule::WritableUnlessComputed };
                self.visit(part, rule.into());
            }
        }
        for (place, _) in &program.configuration.addresses {
            if let Some(part) = store.part_at(place) {
                self.visit(part, Rule::State.into());
            }
        }
    }

    /// What surrounds a place that is visited by itself.
    fn around(&self, place: &ir::Place, rule: Rule) -> Around {
        let outer = |depth: usize| {
            self.store.part_at(&ir::Place { steps: place.steps[..depth].to_vec(), ..place.clone() })
        };
        let is_raw = (0..place.steps.len()).filter_map(outer).any(|part| self.is_raw(&part));
        Around { is_raw, ..rule.into() }
    }

    fn image(&self, part: &Part<'p>) -> Option<(u32, u32)> {
        let At::Bytes { offset, bit: None, .. } = &part.loc.at else { return None };
        let start = self.store.area(part).and(offset.as_const())? as u32;
        Some((start, start + self.store.size(part.loc.ty)))
    }

    fn is_raw(&self, part: &Part<'p>) -> bool {
        self.store.area(part).is_some()
            || matches!(self.store.kind(&part.loc), Some(TypeKind::Struct { union: true, .. }))
    }

    /// Whether there is room for the leaves of a part, judged before they are listed.
    fn admits(&mut self, part: &Part<'p>) -> bool {
        let leaves = if let Shape::Typed(ty) = part.loc.ty { self.least_leaves(ty) } else { 1 };
        if self.excess.is_none() && (self.found.len() as u64).max(leaves) + leaves.min(1) > MOST_CANDIDATES {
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

    fn is_unlocated(&mut self, ty: TypeId) -> bool {
        if let Some(&known) = self.unlocated.get(&ty) {
            return known;
        }
        let program = self.store.program;
        let unlocated = match program.kind(ty) {
            TypeKind::Array { element, .. } => self.is_unlocated(*element),
            TypeKind::Struct { fields, .. } => {
                fields.iter().all(|field| field.area.is_none() && self.is_unlocated(field.ty))
            }
            TypeKind::Instance(pou) => program.pous[*pou].members.iter().all(|var| match var.storage {
                Storage::Located(_) => false,
                Storage::External(_) | Storage::Reference => true,
                Storage::Own | Storage::Temporary => self.is_unlocated(var.ty),
            }),
            _ => true,
        };
        self.unlocated.insert(ty, unlocated);
        unlocated
    }

    /// The rule of a part, given that of the value around it.
    fn rule(&self, part: &Part<'p>, outer: Rule) -> Rule {
        match self.store.area(part) {
            _ if self.is_stated => outer,
            Some(Area::Input) => Rule::Free,
            _ if outer == Rule::Free => outer,
            Some(Area::Memory) => Rule::Writable,
            Some(Area::Output) => outer.max(Rule::WritableUnlessComputed),
            None if part.variable.is_some_and(|var| var.constant || var.hidden) => Rule::State,
            None => outer,
        }
    }

    fn visit(&mut self, part: Part<'p>, outer: Around) {
        let mut around = Around {
            rule: self.rule(&part, outer.rule),
            is_raw: outer.is_raw || self.is_raw(&part),
            is_sampled: outer.is_sampled || self.store.area(&part) == Some(Area::Input),
            image: outer.image.or_else(|| self.image(&part)),
            ..outer
        };
        let Shape::Typed(ty) = part.loc.ty else { return self.leaf(part, around) };
        if around.rule == Rule::State && !self.is_stated && self.is_unlocated(ty) || !self.admits(&part) {
            return;
        }
        match self.store.program.kind(ty) {
            // The outside world has no addresses to give, unless the pointer is itself an input.
            TypeKind::Pointer(_) if around.rule != Rule::Free && !self.is_stated => {}
            kind if kind.scalar().is_some() => self.leaf(part, around),
            kind => {
                if matches!(kind, TypeKind::String { .. }) {
                    self.strings += 1;
                    around.string = Some(self.strings);
                }
                for inner in self.store.inner_parts(&part) {
                    // The reserved bytes of a vendor's structure count as padding.
                    if inner.field.is_some_and(|field| field.name.is("__reserved")) {
                        continue;
                    }
                    // Of a global instance, only the inputs are there for others to write. Around an entry, though,
                    // other code may call it, and so change its outputs.
                    let program = self.store.program;
                    let is_private = inner.variable.is_some_and(|var| match var.section {
                        Section::Input => var.name.is("EN") && program.controller.runtime().stores_en,
                        Section::Output => !program.configuration.is_entry || var.name.is("ENO"),
                        _ => true,
                    });
                    let is_closed = is_private && around.rule == Rule::WritableUnlessComputed;
                    self.visit(
                        inner,
                        if is_closed { Around { rule: Rule::State, ..around } } else { around },
                    );
                }
            }
        }
    }

    fn leaf(&mut self, part: Part<'p>, around: Around) {
        let Around { rule, is_raw, is_sampled, is_symbol, string, image } = around;
        let Some(notation) = self.store.notation(&part.loc).filter(|_| rule != Rule::State || self.is_stated)
        else {
            return;
        };
        let cell = self.store.cell(&part.loc);
        let bit = if let At::Bytes { bit, .. } = part.loc.at { bit } else { None };
        let fresh = Candidate { part, rule, is_raw, is_sampled, is_listed: false, is_symbol, string, image };
        let known = self.found.entry((cell.var, cell.element(), bit, notation.scalar())).or_insert(fresh);
        known.rule = if self.is_stated { rule } else { known.rule.max(rule) };
        known.is_raw |= is_raw;
        known.is_sampled |= is_sampled;
        known.is_listed |= self.is_stated;
        known.is_symbol = (known.is_symbol || is_symbol) && matches!(known.rule, Rule::Writable | Rule::Free);
    }
}
