//! Giving each variable of each instance its cells.
//!
//! An array of structures is a structure of arrays, so that a slice can keep one field. A variable whose
//! address is taken lies instead in one array of bytes, the memory, with the target's layout.

use super::addresses::Addresses;
use super::codes;
use crate::analysis::address_taken::AddressTaken;
use crate::analysis::calls::CallGraph;
use crate::analysis::declared::Declared;
use crate::ir::{
    Constant, GlobalId, Place, PouId, Program, Root, Scalar, Step, Storage, TypeId, TypeKind, Variable,
};
use crate::model::{Initial, Term, Var, VarId};
use crate::value::Notation;
use rustc_hash::{FxHashMap, FxHashSet};
use stc_grammar::ast::{Address, Area, Name, Section};
use stc_grammar::{Diagnostic, Span};
use std::sync::Arc;

const MOST_CELLS: u64 = 500_000_000;

/// The bytes of every object that pointers can reach.
pub(crate) const MEMORY: VarId = VarId(0);
/// For each object: its first byte, and the byte past its last.
pub(super) const OBJECT_START: VarId = VarId(1);
pub(super) const OBJECT_END: VarId = VarId(2);
/// The number of objects, and of bytes in the memory.
pub(super) const OBJECTS: VarId = VarId(3);
pub(super) const MEMORY_SIZE: VarId = VarId(4);
/// For each object: the variable's own object, which differs where the object is a part of a variable.
pub(super) const OBJECT_WHOLE: VarId = VarId(5);
/// For each object: it is a local of a call that has returned.
pub(super) const OBJECT_DEAD: VarId = VarId(6);
/// The power has not failed yet.
pub(super) const FIRST_START: VarId = VarId(7);

/// The cells of a value, for all the elements of the arrays around it at once.
pub(super) enum Node {
    Scalar {
        var: VarId,
        is_array: bool,
    },
    Text {
        id: NodeId,
        length: Option<Arc<Node>>,
        characters: Arc<Node>,
    },
    /// An array, whose one part is its element; a structure; or an instance of `pou`. Where it holds
    /// instances, pointers to it are numbered from `handle`.
    Parts {
        id: NodeId,
        parts: Vec<Arc<Node>>,
        pou: Option<PouId>,
        handle: u32,
        name: Arc<str>,
    },
    Memory {
        start: u32,
        end: u32,
        object: u32,
    },
    Global(GlobalId),
    /// A located variable.
    Shared(At),
    /// It has no cells. A call binds it to a place.
    Reference(NodeId),
}

/// Tells the nodes of one store apart.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) enum NodeId {
    Scalar(VarId),
    Numbered(u32),
}

impl Node {
    /// `None` for a node that stands for other memory, which [`Store::enter`] looks through.
    pub fn id(&self) -> Option<NodeId> {
        match *self {
            Self::Scalar { var, .. } => Some(NodeId::Scalar(var)),
            Self::Text { id, .. } | Self::Parts { id, .. } | Self::Reference(id) => Some(id),
            Self::Memory { .. } | Self::Global(_) | Self::Shared(_) => None,
        }
    }

    /// Visits it and all its parts.
    pub fn walk(&self, found: &mut impl FnMut(&Self)) {
        found(self);
        match self {
            Self::Parts { parts, .. } => parts.iter().for_each(|part| part.walk(found)),
            Self::Text { length, characters, .. } => {
                length.iter().chain([characters]).for_each(|it| found(it))
            }
            Self::Shared(At::Cells(located, _)) => located.walk(found),
            _ => {}
        }
    }
}

/// A place in the model.
#[derive(Clone)]
pub(super) struct Loc {
    pub ty: Shape,
    pub at: At,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Shape {
    Typed(TypeId),
    /// A character, the length of a string, or a byte of a union.
    Bare(Scalar),
}

#[derive(Clone)]
pub(super) enum At {
    /// The index counts over all the arrays around the node.
    Cells(Arc<Node>, Term),
    Bytes {
        offset: Term,
        object: Term,
        bit: Option<u8>,
        via_pointer: bool,
    },
}

/// A variable, or for the memory one byte of it.
pub(super) type Home = (VarId, Option<u32>);

/// Values that hold instances and whose address is taken.
#[derive(Clone)]
pub(super) struct Pointees {
    pub ty: TypeId,
    pub node: Arc<Node>,
    pub count: u32,
}

impl Pointees {
    pub fn first_handle(&self) -> u32 {
        if let Node::Parts { handle, .. } = *self.node { handle } else { 0 }
    }
}

/// What surrounds a value that is being given cells.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub count: u32,
    pub hidden: bool,
    pub escapes: bool,
    pub retained: bool,
    pub constant: bool,
    pub resource: Option<usize>,
    pub span: Span,
}

#[derive(Clone)]
pub(super) struct Store<'p> {
    pub program: &'p Program,
    pub vars: Vec<Var>,
    pub globals: Vec<Arc<Node>>,
    pub pointees: Vec<Pointees>,
    pub error: Option<Diagnostic>,
    /// The bytes of the memory that keep their value through a restart.
    pub retained_bytes: fixedbitset::FixedBitSet,
    /// The variables of the scheduler, which last from scan to scan although no declaration has them.
    pub schedule_state: Vec<VarId>,
    /// The objects that are parts of a variable, by their first byte and their size.
    pub parts: FxHashMap<(u32, u32), u32>,
    pub escaping: FxHashSet<Declared>,
    /// Each value in the memory, with its type.
    pub residents: Vec<(Arc<Node>, TypeId)>,
    pub points_into_variables: bool,
    pub has_heap: bool,
    pub deletions: Vec<super::heap::Deletions>,
    addresses: Addresses,
    regions: FxHashMap<usize, Arc<Node>>,
    configured: FxHashMap<String, &'p Address>,
    namesakes: FxHashMap<(&'p Name, Option<usize>), GlobalId>,
    handles: u32,
    nodes: u32,
    cells: u64,
}

pub(super) fn index(number: u32) -> Term {
    Term::int(Scalar::I32, number.into())
}

pub(super) fn element_count(dims: &[(i64, i64)]) -> u32 {
    dims.iter().map(|(low, high)| (high - low + 1) as u32).product()
}

impl<'p> Store<'p> {
    pub fn new(program: &'p Program, calls: &CallGraph) -> Result<Self, Diagnostic> {
        let taken = AddressTaken::new(program, calls);
        let escaping = taken.escaping();
        let (vars, globals, pointees, retained_bytes, schedule_state, parts, regions, configured) =
            Default::default();
        let namesakes =
            (0..).map(GlobalId).zip(&program.globals).map(|(id, var)| ((&var.name, var.resource), id));
        let mut store = Self {
            addresses: Addresses::new(program, &escaping),
            namesakes: namesakes.collect(),
            error: None,
            handles: 0,
            nodes: 0,
            cells: 0,
            residents: Vec::new(),
            has_heap: false,
            deletions: Vec::new(),
            program,
            vars,
            globals,
            pointees,
            retained_bytes,
            schedule_state,
            parts,
            points_into_variables: taken.points_into_variables(&escaping),
            escaping,
            regions,
            configured,
        };
        // The first two elements are never used: they keep these arrays from being taken for scalars.
        for (name, ty) in [("memory", Scalar::U8), ("object_start", Scalar::I32), ("object_end", Scalar::I32)]
        {
            let var = store.temporary(name, ty);
            store.vars[var].init.push(0);
        }
        for name in ["objects", "memory_size"] {
            let var = store.temporary(name, Scalar::I32);
            store.vars[var].init.set(0, 2);
        }
        for (name, ty) in [("object_whole", Scalar::I32), ("object_dead", Scalar::Bool)] {
            let var = store.temporary(name, ty);
            store.vars[var].init.push(u64::from(ty == Scalar::I32));
        }
        store.vars.push(Var { retained: true, ..Var::hidden("first_start", Scalar::Bool, 1) });
        store.configured =
            program.configuration.addresses.iter().map(|(place, at)| (store.name_of(place), at)).collect();
        let deletable = super::heap::deletable(program);
        store.has_heap = !deletable.is_empty();
        for (id, var) in (0..).map(GlobalId).zip(&program.globals) {
            let first_handle = store.handles;
            let context = Context {
                count: 1,
                hidden: false,
                escapes: false,
                retained: false,
                constant: false,
                resource: var.resource,
                span: var.span,
            };
            let node = store.variable(Declared::Global(id), &store.global_name(id), context);
            store.globals.push(node);
            if deletable.contains(&id) && store.handles > first_handle && store.error.is_none() {
                let table = store.temporary("is_deleted", Scalar::Bool);
                store.vars[table].init.grow(store.handles - first_handle);
                store.deletions.push((first_handle..store.handles, table));
            }
        }
        if let Some(error) = store.error.take() {
            return Err(error);
        }
        // Variables of programs come later, so at a shared address their initial value is the one that stays.
        let (instances, plain): (Vec<_>, Vec<_>) =
            (0..).map(GlobalId).zip(&program.globals).partition(|(_, var)| store.holds_instances(var.ty));
        for (id, var) in plain.into_iter().chain(instances).filter(|(_, var)| starts_itself(program, var)) {
            store.initialise(&store.global(id), &var.init);
        }
        Ok(store)
    }

    pub fn initialise(&mut self, loc: &Loc, constant: &Constant) {
        let mut writes = Vec::new();
        self.constant_leaves(loc, constant, true, &mut |leaf, bits| {
            let stores = self.writes(leaf, Term::constant(self.scalar(leaf), bits)).into_iter();
            writes.extend(stores.map(|(cell, value)| (cell.var, cell.element().unwrap_or(0), value)));
        });
        for (var, element, value) in writes {
            let bits = value.eval(&|cell| self.vars[cell.var].init[cell.element().unwrap_or(0) as usize]);
            self.vars[var].init.set(element as usize, bits);
        }
    }

    /// A global's name, with its resource where several have a global of that name.
    pub fn global_name(&self, id: GlobalId) -> String {
        let (var, resources) = (&self.program.globals[id], &self.program.configuration.resources);
        let scopes = (0..resources.len()).map(Some).chain([None]);
        let ambiguous = scopes.filter(|&scope| self.namesakes.contains_key(&(&var.name, scope))).count() > 1;
        match var.resource.filter(|_| ambiguous) {
            Some(resource) => format!("{}.{}", resources[resource], var.name),
            None => var.name.to_string(),
        }
    }

    /// The name of a place in a global, as far as its path is made of fields.
    fn name_of(&self, place: &Place) -> String {
        let Root::Global(id) = place.root else { return String::new() };
        let (mut name, mut ty) = (self.global_name(id), self.program.globals[id].ty);
        for step in &place.steps {
            let (Step::Field(index), TypeKind::Instance(pou)) = (step, self.program.kind(ty)) else { break };
            let member = &self.program.pous[*pou].members[*index as usize];
            (name, ty) = (format!("{name}.{}", member.name), member.ty);
        }
        name
    }

    pub fn temporary(&mut self, name: &str, ty: Scalar) -> VarId {
        VarId::push(&mut self.vars, Var::hidden(name, ty, 0))
    }

    /// A variable of the scheduler, which starts at zero.
    pub fn schedule_var(&mut self, name: &str, ty: Scalar) -> VarId {
        let var = self.temporary(name, ty);
        self.schedule_state.push(var);
        var
    }

    pub fn holds_instances(&self, ty: TypeId) -> bool {
        crate::ir::holds_instances(&self.program.types, ty)
    }

    /// Whether a value holds a pointer to data, or an integer in which an address may travel.
    pub fn holds_pointer(&self, ty: Shape) -> bool {
        let Shape::Typed(ty) = ty else { return false };
        self.program.any_part(ty, &mut |kind| match *kind {
            TypeKind::Pointer(to) => !self.holds_instances(to),
            _ => kind.scalar() == Some(Scalar::U64),
        })
    }

    fn next_id(&mut self) -> NodeId {
        self.nodes += 1;
        self.newest_id()
    }

    /// The ids of all the instances that are made from now on are greater.
    pub fn newest_id(&self) -> NodeId {
        NodeId::Numbered(self.nodes)
    }

    /// Counts cells against the limit, and says whether they fit.
    fn reserve(&mut self, cells: u64, name: &str, span: Span) -> bool {
        self.cells = self.cells.saturating_add(cells);
        if self.cells > MOST_CELLS && self.error.is_none() {
            self.error = Some(
                codes::TOO_LARGE.at(span, format!("with `{name}` the variables have over 500 million cells")),
            );
        }
        self.cells <= MOST_CELLS
    }

    pub fn variable(&mut self, declared: Declared, name: &str, outer: Context) -> Arc<Node> {
        let Some(var) = declared.variable(self.program) else {
            return Arc::new(Node::Reference(self.next_id()));
        };
        let context = Context {
            hidden: outer.hidden || var.hidden,
            constant: outer.constant || var.constant,
            escapes: self.escaping.contains(&declared),
            retained: var.retain.unwrap_or(outer.retained)
                && var.section != Section::Temp
                && !matches!(declared, Declared::Local(..)),
            ..outer
        };

        let node = match &var.storage {
            Storage::External(first) => {
                let name = &self.program.globals[*first].name;
                let found =
                    [outer.resource, None].into_iter().find_map(|scope| self.namesakes.get(&(name, scope)));
                Arc::new(Node::Global(*found.unwrap_or(first)))
            }
            Storage::Reference => Arc::new(Node::Reference(self.next_id())),
            Storage::Located(address) => {
                self.located(self.configured.get(name).unwrap_or(&address), var.ty, name, context)
            }
            Storage::Own if let Some(address) = self.configured.get(name) => {
                self.located(address, var.ty, name, context)
            }
            Storage::Own | Storage::Temporary => self.value(var.ty, name, context),
        };
        if context.retained {
            self.retain(&node, self.program.types[var.ty].size);
        }
        node
    }

    /// Marks a value of `size` bytes as retained. The members of an instance have been marked one by one.
    fn retain(&mut self, node: &Node, size: u32) {
        let bytes = match node {
            &Node::Scalar { var, .. } => return self.vars[var].retained = true,
            Node::Text { length, characters, .. } => {
                return length.iter().chain([characters]).for_each(|it| self.retain(it, size));
            }
            Node::Parts { parts, pou: None, .. } => {
                return parts.iter().for_each(|part| self.retain(part, size));
            }
            Node::Shared(At::Cells(inner, _)) => return self.retain(inner, size),
            Node::Shared(At::Bytes { offset, .. }) => {
                offset.as_const().map(|start| start as u32..start as u32 + size)
            }
            &Node::Memory { start, end, .. } => Some(start..end),
            Node::Parts { .. } | Node::Global(_) | Node::Reference(_) => None,
        };
        if let Some(bytes) = bytes {
            self.vars[MEMORY].retained = true;
            self.retained_bytes.grow(bytes.end as usize);
            self.retained_bytes.insert_range(bytes.start as usize..bytes.end as usize);
        }
    }

    /// Whether a cell surely keeps its value through a restart.
    pub fn is_retained(&self, vars: &[Var], (var, byte): Home) -> bool {
        vars[var.index()].retained
            && (var != MEMORY || byte.is_some_and(|byte| self.retained_bytes.contains(byte as usize)))
    }

    /// The address that a variable of this name has, from VAR_CONFIG or else from its declaration.
    pub fn address_of(&self, name: &str, var: &'p Variable) -> Option<&'p Address> {
        let declared = if let Storage::Located(address) = &var.storage { Some(address) } else { None };
        self.configured.get(name).copied().or(declared)
    }

    /// The area of a part that is itself located.
    pub fn area(&self, part: &super::signals::Part<'p>) -> Option<Area> {
        let address = part.variable.and_then(|var| self.address_of(&part.name, var));
        address.map(|address| address.area).or(part.field.and_then(|field| field.area))
    }

    /// All that lies at a `%Q` or `%M` address.
    pub fn writable_addresses(&self) -> Vec<Arc<Node>> {
        let writable = self.addresses.regions.iter().enumerate().filter(|it| it.1.area != Area::Input);
        writable.filter_map(|(region, _)| self.regions.get(&region).cloned()).collect()
    }

    /// Adds an object that pointers may be bounded by. `whole` is the variable that it is a part of, if any.
    pub fn add_object(&mut self, bytes: std::ops::Range<u32>, whole: Option<u32>) -> u32 {
        let object = self.vars[OBJECT_START].init.len() as u32;
        let entries = [
            (OBJECT_START, bytes.start),
            (OBJECT_END, bytes.end),
            (OBJECT_WHOLE, whole.unwrap_or(object)),
            (OBJECT_DEAD, 0),
        ];
        entries.into_iter().for_each(|(table, entry)| self.vars[table].init.push(entry.into()));
        self.vars[OBJECTS].init.set(0, (object + 1).into());
        object
    }

    fn located(&mut self, address: &Address, ty: TypeId, name: &str, context: Context) -> Arc<Node> {
        let Some((region, bit)) = self.addresses.find(address) else { return self.value(ty, name, context) };
        if !self.regions.contains_key(&region) {
            let alone = Context { count: 1, ..context };
            let (in_memory, bytes) =
                (self.addresses.regions[region].in_memory, self.addresses.regions[region].bytes);
            let node = if in_memory { self.memory(bytes, name, alone) } else { self.value(ty, name, alone) };
            self.regions.insert(region, node);
        }
        let node = &self.regions[&region];
        let is_bit = self.program.scalar(ty) == Some(Scalar::Bool);
        Arc::new(Node::Shared(match **node {
            Node::Memory { start, object, .. } => At::Bytes {
                offset: index(start + (bit / 8) as u32),
                object: index(object),
                bit: is_bit.then_some((bit % 8) as u8),
                via_pointer: false,
            },
            _ => At::Cells(node.clone(), index(0)),
        }))
    }

    fn memory(&mut self, size: u32, name: &str, context: Context) -> Arc<Node> {
        if !self.reserve(u64::from(size) * u64::from(context.count), name, context.span) {
            return Arc::new(Node::Reference(self.next_id()));
        }
        let (start, object) =
            (self.vars[MEMORY].init.len() as u32, self.vars[OBJECT_START].init.len() as u32);
        for element in 0..context.count {
            self.add_object(start + element * size..start + (element + 1) * size, None);
        }
        let end = start + context.count * size;
        self.vars[MEMORY].init.grow(end);
        self.vars[MEMORY_SIZE].init.set(0, end.into());
        Arc::new(Node::Memory { start, end, object })
    }

    fn cells(&mut self, notation: Notation, name: &str, context: Context) -> Arc<Node> {
        let count =
            if self.reserve(context.count.into(), name, context.span) { context.count.max(1) } else { 1 };
        let var = Var {
            name: name.into(),
            notation,
            init: Initial::zeros(count),
            hidden: context.hidden,
            constant: context.constant,
            retained: false,
            is_local: false,
        };
        Arc::new(Node::Scalar { var: VarId::push(&mut self.vars, var), is_array: count > 1 })
    }

    pub fn value(&mut self, ty: TypeId, name: &str, context: Context) -> Arc<Node> {
        let program = self.program;
        let kind = program.kind(ty);
        let times = |count: u32| Context { count: context.count.saturating_mul(count), ..context };
        let holds_instances = self.holds_instances(ty);
        if self.error.is_some() {
            return Arc::new(Node::Reference(self.next_id()));
        }
        if context.escapes && !holds_instances || matches!(kind, TypeKind::Struct { union: true, .. }) {
            let node = self.memory(program.types[ty].size, name, context);
            self.residents.push((node.clone(), ty));
            return node;
        }
        if let Some(notation) = Notation::of(program, ty) {
            return self.cells(notation, name, context);
        }
        let (parts, pou) = match kind {
            &TypeKind::String { wide, capacity, counted } => {
                let notation = Notation::Plain(if wide { Scalar::U16 } else { Scalar::U8 });
                let length = counted.then(|| self.cells(notation.clone(), &format!("{name}.__LEN"), context));
                let characters = self.cells(notation, name, times(capacity + u32::from(!counted)));
                return Arc::new(Node::Text { id: self.next_id(), length, characters });
            }
            TypeKind::Array { element, dims } => {
                (vec![self.value(*element, name, times(element_count(dims)))], None)
            }
            TypeKind::Struct { fields, .. } => (
                fields
                    .iter()
                    .map(|field| self.value(field.ty, &format!("{name}.{}", field.name), context))
                    .collect(),
                None,
            ),
            TypeKind::Instance(pou) => (self.members(*pou, name, context), Some(*pou)),
            _ => return Arc::new(Node::Reference(self.next_id())),
        };
        let node =
            Arc::new(Node::Parts { id: self.next_id(), parts, pou, handle: self.handles, name: name.into() });
        if holds_instances {
            self.handles = self.handles.saturating_add(context.count);
            let mut lineage = pou.into_iter().flat_map(|pou| program.lineage(pou));
            if context.escapes || lineage.any(|pou| self.escaping.contains(&Declared::Instances(pou))) {
                self.pointees.push(Pointees { ty, node: node.clone(), count: context.count });
            }
        }
        node
    }

    fn members(&mut self, pou: PouId, name: &str, context: Context) -> Vec<Arc<Node>> {
        let program = self.program;
        let members = (0..).zip(&program.pous[pou].members);
        members
            .map(|(index, var)| {
                self.variable(Declared::member(program, pou, index), &format!("{name}.{}", var.name), context)
            })
            .collect()
    }
}

/// Whether a cold start writes the variable's initial value through this declaration.
pub(super) fn starts_itself(program: &Program, var: &Variable) -> bool {
    match var.storage {
        Storage::External(_) | Storage::Reference => false,
        Storage::Located(_) => var.initialised || !program.controller.runtime().addresses_overlap,
        Storage::Own | Storage::Temporary => true,
    }
}
