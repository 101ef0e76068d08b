//! A whole project: its POUs, variables, tasks and property monitors.

use super::{Constant, Place, Region, Scalar, Stmt, Type, TypeId, TypeKind, index};
use crate::controller::Controller;
use rustc_hash::FxHashMap;
use stc_grammar::Span;
use stc_grammar::ast::{Address, Name, Section};

index!(PouId into Pou);
index!(RoutineId into Routine);
index!(GlobalId into Variable);

#[derive(Clone, Debug)]
pub struct Program {
    pub controller: Controller,
    /// It was read as `--file-order` asks, so a replay needs that flag.
    pub file_order: bool,
    pub types: Vec<Type>,
    pub pous: Vec<Pou>,
    pub routines: Vec<Routine>,
    /// Everything that exists once: globals, program instances, VAR_STAT, and the monitors' state.
    pub globals: Vec<Variable>,
    pub configuration: Configuration,
    pub monitor: Monitor,
    /// What attributes, visualisations and symbol files let the outside world write. Each is a scalar or a string.
    pub exposed: Vec<(Region, Channel)>,
    /// The routines that a client can run, and that can fault, loop or write what is not writable.
    pub client_calls: Vec<ClientCall>,
    /// The others that a client can run. They cannot fail, and all that they write is writable, so a proof needs no call.
    pub covered_calls: Vec<ClientCall>,
    /// Some of `client_calls` write what is not writable, so their number and order between two scans matter.
    pub repeats_client_calls: bool,
}

/// A routine, with its instances if it is a method.
pub type ClientCall = (RoutineId, Option<Region>);

/// The way by which an outside write comes. The first allows all that the second does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Channel {
    /// A symbol configuration, whose clients some controllers serve in the middle of a scan.
    Symbols,
    /// Any other: EPICS, OPC UA, an HMI or a visualisation.
    BetweenScans,
}

/// A function block, program or interface. A function is a [`Routine`] with no owner.
#[derive(Clone, Debug, PartialEq)]
pub struct Pou {
    pub name: Name,
    pub kind: PouKind,
    pub origin: Origin,
    /// Nothing declares it. It stands for a type of a missing library, and its members are those that the code uses.
    pub is_stub: bool,
    pub span: Span,
    /// The members of `base` come first, at the same indices. A block starts with EN and ENO, unless
    /// they are disabled, and goes on in the order of declaration.
    pub members: Vec<Variable>,
    pub base: Option<PouId>,
    /// Every interface that it implements or extends, directly or not.
    pub interfaces: Vec<PouId>,
    /// Takes no parameters: the caller stores the inputs before it and reads the outputs after it.
    /// It tests EN, sets ENO and resets VAR_TEMP itself. `None` for an interface.
    pub body: Option<RoutineId>,
    /// Runs on each instance at a cold start, once every constant initial value is in place and after
    /// the `start` of the instances that it holds: initial values that are not constant, and the
    /// FB_init of those instances. It covers `base` too.
    pub start: Option<RoutineId>,
    /// For every inherited or interface routine that this POU replaces: that routine, and what runs instead.
    pub overrides: Vec<(RoutineId, RoutineId)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PouKind {
    FunctionBlock,
    Program,
    Interface,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    User,
    /// A standard block that MatIEC's `iec_std_FB.h` has, with the same members.
    Header,
    /// Any other part of stc's own library. Its C is emitted with the program, prefixed `stc_`.
    Runtime,
    /// Declared where MatIEC's code generation is disabled: the headers already hold its C.
    Included,
}

/// A function, method, accessor or action, the body of a POU, or code that the checker made.
#[derive(Clone, Debug, PartialEq)]
pub struct Routine {
    pub name: Name,
    pub kind: RoutineKind,
    pub origin: Origin,
    pub span: Span,
    /// The POU of [`super::Root::This`].
    pub owner: Option<PouId>,
    /// The parameters come first: a function's are EN and ENO, unless they are disabled, and then
    /// as declared. Other variables take their initial value at each call, except a [`Storage::Temporary`].
    pub locals: Vec<Variable>,
    pub params: usize,
    /// The local that holds the result.
    pub result: Option<u32>,
    /// `None` where the POU is declared with no body.
    pub body: Option<Vec<Stmt>>,
    /// It has no body because it stands for code of the project that stc cannot read.
    pub is_unread: bool,
    /// That code may use a direct address, such as `%QX0.1`.
    pub names_addresses: bool,
    /// The `span` of each POU and function that the code may run, in ascending order.
    pub may_call: Vec<Span>,
}

impl Routine {
    /// Code that stc makes. It has no variables and no body yet.
    pub fn generated(name: &str, span: Span) -> Self {
        let (name, kind, origin) = (Name::new(name), RoutineKind::Generated, Origin::User);
        Self {
            name,
            kind,
            origin,
            span,
            owner: None,
            locals: Vec::new(),
            params: 0,
            result: None,
            body: None,
            is_unread: false,
            names_addresses: false,
            may_call: Vec::new(),
        }
    }

    /// Makes it a function with these parameters and this result.
    pub fn set_signature(&mut self, parameters: Vec<Variable>, result: Option<Variable>) {
        (self.kind, self.params) = (RoutineKind::Function, parameters.len());
        self.result = result.is_some().then_some(self.params as u32);
        self.locals = parameters.into_iter().chain(result).collect();
    }

    pub fn statements(&self) -> &[Stmt] {
        self.body.as_deref().unwrap_or_default()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RoutineKind {
    Function,
    Body,
    /// Also an action or an accessor. Its name is unique within its owner.
    Method,
    /// A block's FB_init, whose first input says whether the retained variables start afresh too.
    Constructor,
    /// A [`Pou::start`], or glue of the configuration or the monitor.
    Generated,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Variable {
    /// For a global of a named list, `List.name`.
    pub name: Name,
    pub ty: TypeId,
    pub section: Section,
    pub storage: Storage,
    pub init: Constant,
    /// The variable or its type declares an initial value.
    pub initialised: bool,
    pub constant: bool,
    /// `None` follows the enclosing instance.
    pub retain: Option<bool>,
    /// Made by stc, not declared by the user. It is never an input and is left out of listings.
    pub hidden: bool,
    /// What a debugger calls a hidden variable that it shows all the same, such as `Fill->Drain`.
    pub debug_name: Option<Name>,
    /// For a global or program instance: the index of the resource that declares it.
    pub resource: Option<usize>,
    pub span: Span,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Storage {
    Own,
    /// A local for an intermediate result, always written before it is read.
    Temporary,
    /// `AT`. Variables at one address share their value. An address with no parts (`%I*`) is the
    /// variable's own, unless the configuration assigns one.
    Located(Address),
    /// VAR_EXTERNAL: the global of this name in the running resource, or else in the configuration.
    /// This is the first one, which is the only one unless several resources declare the name.
    External(GlobalId),
    /// VAR_IN_OUT where the target passes it by reference.
    Reference,
}

impl Storage {
    /// Whether the variable only stands for another.
    pub fn is_elsewhere(&self) -> bool {
        matches!(self, Self::External(_) | Self::Reference)
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Configuration {
    pub name: Name,
    /// False where stc made the configuration up, under `--entry` or for want of one.
    pub declared: bool,
    /// Its one job stands for every caller of a POU, under `--entry`.
    pub is_entry: bool,
    pub resources: Vec<Name>,
    /// Nanoseconds between scans: the greatest common divisor of the task intervals. Above zero.
    pub tick: i64,
    pub tasks: Vec<Task>,
    /// In the order in which they run within a tick.
    pub jobs: Vec<Job>,
    /// The SINGLE inputs of a resource are read only when the resources before it have run. False where that cannot matter.
    pub resources_in_turn: bool,
    /// What follows the constant initial values, in order.
    pub cold_start: Vec<Start>,
    /// The step of `cold_start` that sets the initial values of VAR_CONFIG.
    pub start: Option<RoutineId>,
    /// Addresses that VAR_CONFIG gives to members declared `AT %I*`.
    pub addresses: Vec<(Place, Address)>,
    /// `%IW2` is at byte 2, as in TwinCAT, and not at byte 4. It matters where addresses alias.
    pub byte_addressed: bool,
    /// The routines whose code must come from elsewhere, each with the name by which the user knows its POU.
    pub bodiless: FxHashMap<RoutineId, Name>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Task {
    pub name: Name,
    pub resource: usize,
    pub priority: u32,
    /// Due in every tick whose number, from zero, is a multiple of this.
    pub period: Option<u64>,
    /// It starts again as soon as it has ended, so `period` is only what a run takes.
    pub freewheels: bool,
    /// SINGLE: a function with no parameters whose BOOL result is read when the tick starts. The task
    /// is due when that has risen, and `period` counts only while it is false.
    pub single: Option<RoutineId>,
}

/// One program instance in the schedule.
#[derive(Clone, Debug, PartialEq)]
pub struct Job {
    /// The instance; for a function under `--entry`, an instance of a program made to call it.
    pub instance: GlobalId,
    pub resource: usize,
    /// The index of its task. With none it runs in every tick.
    pub task: Option<usize>,
    /// A function with no parameters that copies the configuration's connections in, calls the
    /// instance, and copies its connections out.
    pub run: RoutineId,
    /// A function with no parameters that copies `environment.connections`, just before `run`.
    pub connect: Option<RoutineId>,
    /// The members that are free inputs: VAR_INPUT that the configuration does not connect, and under
    /// `--entry` VAR_IN_OUT too, unless it is a [`Storage::Reference`].
    pub inputs: Vec<u32>,
    /// Under `--entry`: the globals that `run` binds to reference members, or that say which methods it calls and with
    /// what. They are free inputs, except for those among `blocks`.
    pub arguments: Vec<GlobalId>,
    /// The arguments that are instances which only calls change, each with its members that are free inputs.
    pub blocks: Vec<(GlobalId, Vec<u32>)>,
}

/// The properties and the environment, as functions with no parameters. They are no part of the plant's C.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Monitor {
    /// Runs once, after the cold start.
    pub start: Option<RoutineId>,
    /// Runs when the inputs have been sampled, and holds the assumptions.
    pub before_scan: Option<RoutineId>,
    /// Runs when a scan is complete, and holds the assertions. Those of kind `assertion` are in the POUs.
    /// Response `i` of `n` properties also has the assertion `n + i`, which holds only if it is vacuous.
    pub after_scan: Option<RoutineId>,
    /// For each property, the variables that it names.
    pub named: Vec<Vec<Place>>,
    /// `environment.inputs`, `writable`, `private` and `constants`, and the destinations of its
    /// `connections`; under `--entry`, the arguments of FB_init too. Every index in these places is constant.
    pub roles: Vec<(Place, Role)>,
    /// The power never fails.
    pub without_restarts: bool,
    /// A restart is an input even if nothing is retained, as it must be beside a version in which something is.
    pub shows_restarts: bool,
    /// Each field of type BIT is an input by itself, as it must be beside a version that packs them differently.
    pub splits_bit_fields: bool,
}

impl Monitor {
    pub fn has_constants(&self) -> bool {
        self.roles.iter().any(|(_, role)| *role == Role::Constant)
    }
}

/// What happens to a variable between scans.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// It takes any value of its type.
    Free,
    /// It keeps its value or is overwritten from outside.
    Writable,
    /// It takes any value before the first scan, and keeps it.
    Constant,
    /// It keeps its value.
    State,
    /// It is no variable: the power fails, or a slow task is late.
    Event,
}

/// A step of a cold start, which follows the constant initial values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Start {
    /// The [`Pou::start`] of every instance in a global.
    Instances(GlobalId),
    Run(RoutineId),
}

impl Program {
    /// The steps of a cold start, in the order of their `global_init_slot`.
    pub fn cold_start(&self) -> impl Iterator<Item = Start> {
        self.configuration.cold_start.iter().copied()
    }

    /// Every member, local and global.
    pub fn variables(&self) -> impl Iterator<Item = &Variable> {
        let members = self.pous.iter().flat_map(|pou| &pou.members);
        members.chain(self.routines.iter().flat_map(|routine| &routine.locals)).chain(&self.globals)
    }

    /// What a type is, seen through aliases and subranges.
    pub fn kind(&self, ty: TypeId) -> &TypeKind {
        resolve(&self.types, ty)
    }

    /// How a value of this type is held, if it is a scalar.
    pub fn scalar(&self, ty: TypeId) -> Option<Scalar> {
        self.kind(ty).scalar()
    }

    /// Whether a type passes a test, or that of an element, a field or a member in it does. An in-out counts as a member.
    pub fn any_part(&self, ty: TypeId, test: &mut dyn FnMut(&TypeKind) -> bool) -> bool {
        let (mut waiting, mut seen) = (vec![ty], rustc_hash::FxHashSet::default());
        while let Some(ty) = waiting.pop() {
            match self.kind(ty) {
                kind if test(kind) => return true,
                kind if kind.scalar().is_some() || !seen.insert(ty) => {}
                TypeKind::Array { element, .. } | TypeKind::OpenArray { element } => waiting.push(*element),
                TypeKind::Struct { fields, .. } => waiting.extend(fields.iter().map(|field| field.ty)),
                &TypeKind::Instance(pou) => waiting.extend(self.pous[pou].members.iter().map(|it| it.ty)),
                _ => {}
            }
        }
        false
    }

    /// Whether `pou` is, extends or implements `ancestor`.
    pub fn is_a(&self, pou: PouId, ancestor: PouId) -> bool {
        self.pous[pou].interfaces.contains(&ancestor) || self.lineage(pou).any(|pou| pou == ancestor)
    }

    /// A POU and then its bases.
    pub fn lineage(&self, pou: PouId) -> impl Iterator<Item = PouId> {
        std::iter::successors(Some(pou), |&pou| self.pous[pou].base)
    }

    /// The POUs of which a pointer to `ancestor` may find an instance.
    pub fn descendants(&self, ancestor: PouId) -> impl Iterator<Item = PouId> {
        let all = PouId::all(&self.pous);
        all.filter(move |&pou| self.pous[pou].kind != PouKind::Interface && self.is_a(pou, ancestor))
    }

    /// The POU that declares a member of `pou`, and how many bases away it is.
    pub fn declarer(&self, pou: PouId, member: u32) -> (PouId, usize) {
        let holders = self.lineage(pou).take_while(|&pou| (member as usize) < self.pous[pou].members.len());
        holders.zip(0..).last().unwrap_or((pou, 0))
    }

    /// Where an address starts in its area, if it may overlap others.
    pub fn first_bit(&self, address: &Address) -> Option<u64> {
        let unit = match address.size {
            _ if self.configuration.byte_addressed => 8,
            Some('W') => 16,
            Some('D') => 32,
            Some('L') => 64,
            _ => 8,
        };
        match (address.size.unwrap_or('X'), &address.parts[..]) {
            _ if !self.controller.addresses_overlap() => None,
            ('X', &[byte, bit]) => Some(u64::from(byte) * 8 + u64::from(bit)),
            ('B' | 'W' | 'D' | 'L', &[index]) => Some(u64::from(index) * unit),
            _ => None,
        }
    }

    /// What a dynamic call of `routine` runs on an instance of `pou`.
    pub fn dispatch(&self, pou: PouId, routine: RoutineId) -> RoutineId {
        self.pous[pou].overrides.iter().find(|pair| pair.0 == routine).map_or(routine, |pair| pair.1)
    }
}

/// What a type is, seen through aliases and subranges.
pub fn resolve(types: &[Type], ty: TypeId) -> &TypeKind {
    &types[super::base(types, ty).index()].kind
}

impl TypeKind {
    /// The POU of an instance.
    pub fn pou(&self) -> Option<PouId> {
        if let Self::Instance(pou) = *self { Some(pou) } else { None }
    }

    /// How a value of a resolved type is held, if it is a scalar.
    pub fn scalar(&self) -> Option<Scalar> {
        match *self {
            Self::Number(scalar) | Self::BitString(scalar) => Some(scalar),
            Self::Time { scalar, .. } | Self::Enum { scalar, .. } => Some(scalar),
            Self::Pointer(_) => Some(Scalar::U64),
            _ => None,
        }
    }
}
