//! From the syntax tree to the typed IR: names, types, and the meaning of every construct on one target.
//!
//! There are three contexts, and each has its methods in one folder:
//!
//! - [`Checker`], in `declarations`, resolves each declaration on first use. So their order is free, and what nothing
//!   uses can go unread.
//! - [`Body`], in `expressions`, lowers an expression in a scope. It can read declarations, but not change them.
//! - [`Builder`], in `operations`, emits statements for operands. It knows no scope.
//!
//! Every other folder holds functions that take the narrowest context that they need. Its `mod.rs` lists those that
//! other folders may call, and they call them by the folder's name, as in `iec2c::time_sum(builder, …)`.

mod body;
mod builder;
mod calls;
mod declarations;
mod expressions;
mod schedule;
mod statements;
mod stubs;

pub mod codes;
mod exposure;
mod heap;
mod iec2c;
mod limits;
mod mode;
mod monitor;
mod operations;

pub use declarations::packages::{TCUNIT, has_model};
pub use declarations::runtime;
pub use declarations::{BOOL, made};

use crate::controller::Controller;
use crate::ir::{self, PouId, Program, RoutineId, RuntimeCheck, TypeId};
use crate::props::{Kind, Spec};
use crate::source::Sources;
use body::Body;
use builder::Builder;
use declarations::{Decl, Names, PouInfo, RoutineInfo, TypeInfo, Types, Var, VarId};
use mode::Mode;
use rustc_hash::{FxHashMap, FxHashSet};
use schedule::TaskInfo;
use stc_grammar::ast::Unit;
use stc_grammar::{Diagnostic, FileId, Span};
use std::collections::VecDeque;
use stubs::{Missing, Unread};
use typed_arena::Arena;

#[derive(Clone, Debug)]
pub struct Options<'s> {
    pub controller: Controller,
    /// Run this program, block or function alone, in place of the configuration.
    pub entry: Option<String>,
    /// Nanoseconds between scans, where no task says.
    pub cycle: i64,
    /// Check only what the configuration reaches.
    pub used_only: bool,
    /// Take unknown names for parts of a library that is not there.
    pub stub_missing: bool,
    /// Give a program in spite of errors, where each can be confined to some POUs. Those are taken as having no body.
    pub carries_on: bool,
    /// A task goes on after a floating-point exception.
    pub masks_float_faults: bool,
    /// Functions and blocks have EN and ENO.
    pub en_eno: bool,
    pub byte_addressed: bool,
    /// The clocks of the vendors' libraries follow the simulated time, and are no inputs.
    pub simulates_clocks: bool,
    /// Each arm of a branch or loop starts with a [`crate::ir::Probe::Arm`].
    pub probes_branches: bool,
    /// The IR keeps what only a comparison needs: all that a library is told, and what the methods of an entry give back.
    pub keeps_unknowns: bool,
    /// The properties and the environment, which become [`Program::monitor`].
    pub spec: Option<&'s Spec>,
}

impl Options<'_> {
    pub fn new(controller: Controller) -> Self {
        Self {
            controller,
            entry: None,
            cycle: 10_000_000,
            used_only: false,
            stub_missing: false,
            carries_on: false,
            masks_float_faults: false,
            en_eno: true,
            byte_addressed: false,
            simulates_clocks: false,
            probes_branches: false,
            keeps_unknowns: false,
            spec: None,
        }
    }
}

/// Checks a unit and lowers it, or gives `None` if it has errors.
pub fn check(
    unit: &Unit,
    options: &Options<'_>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let program = check_with(unit, options, Default::default(), sources, diagnostics)?;
    if !options.used_only || !options.controller.passes_by_reference() {
        return Some(program);
    }
    // A model follows a binding only through its own call. The few that must outlast it become references.
    let lasting = crate::analysis::in_outs::lasting_in_outs(&program);
    if lasting.is_empty() {
        return Some(program);
    }
    check_with(unit, options, lasting, sources, &mut Vec::new()).or(Some(program))
}

fn check_with(
    unit: &Unit,
    options: &Options<'_>,
    lasting_in_outs: FxHashSet<Span>,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Option<Program> {
    let arena = Arena::new();
    let mut checker = Checker { lasting_in_outs, ..Checker::new(options, sources, &arena) };
    let declared = checker.collect(unit);
    schedule::note_tasks(&mut checker, declared);
    monitor::await_assertions(&mut checker);
    let mut configuration = schedule::configure(&mut checker, declared);
    let monitor = monitor::make_monitors(&mut checker, &mut configuration);
    checker.finish(configuration, monitor, diagnostics)
}

/// An error that has been reported. Callers pass it on in silence, so that one mistake gives one message.
#[derive(Clone, Copy, Debug)]
struct Failed;

type Checked<T> = Result<T, Failed>;

/// Something worked out on first use. Meeting `Working` means that it depends on itself.
#[derive(Clone, Debug, Default)]
enum Lazy<T> {
    #[default]
    Waiting,
    Working,
    Done(Checked<T>),
}

/// What has been named and not yet checked in full.
enum Work {
    Pou(PouId),
    Routine(RoutineId),
    Structure(TypeId),
    Global(VarId),
}

struct Checker<'a> {
    options: &'a Options<'a>,
    controller: Controller,
    sources: &'a mut Sources,
    /// Holds the syntax that the checker parses or makes itself.
    arena: &'a Arena<Unit>,
    diagnostics: Vec<Diagnostic>,
    failed: bool,
    /// The files of stc's own library, which draw no warnings.
    own_files: FxHashSet<FileId>,

    types: Types,
    pous: Vec<ir::Pou>,
    routines: Vec<ir::Routine>,
    globals: Vec<ir::Variable>,

    names: Names,
    decls: Vec<Decl<'a>>,
    vars: Vec<Var<'a>>,
    pou_info: Vec<PouInfo<'a>>,
    routine_info: Vec<RoutineInfo<'a>>,
    type_info: FxHashMap<TypeId, TypeInfo<'a>>,
    missing: Missing,
    unread: Unread,
    heap: heap::Heap,
    /// The VAR_IN_OUT of blocks that are kept as a REFERENCE TO, by where each is declared.
    lasting_in_outs: FxHashSet<Span>,
    tasks: Vec<TaskInfo>,
    /// What visualisations and symbol files name.
    outside: Vec<stc_grammar::ast::outside::OutsideWrite>,
    monitors: monitor::Monitors,
    /// A property asks for an [`ir::StmtKind::Overflow`] at each integer operation and conversion.
    watches_overflow: bool,
    queue: VecDeque<Work>,
    /// How many declarations are being resolved, each for the sake of the one before.
    depth: usize,
}

impl<'a> Checker<'a> {
    fn new(options: &'a Options<'a>, sources: &'a mut Sources, arena: &'a Arena<Unit>) -> Self {
        Self {
            options,
            controller: options.controller,
            sources,
            arena,
            diagnostics: Vec::new(),
            failed: false,
            own_files: FxHashSet::default(),
            types: Types::new(options.controller),
            pous: Vec::new(),
            routines: Vec::new(),
            globals: Vec::new(),
            names: Names::new(),
            decls: Vec::new(),
            vars: Vec::new(),
            pou_info: Vec::new(),
            routine_info: Vec::new(),
            type_info: FxHashMap::default(),
            missing: Missing::default(),
            unread: Default::default(),
            heap: Default::default(),
            lasting_in_outs: FxHashSet::default(),
            tasks: Vec::new(),
            outside: Vec::new(),
            monitors: monitor::Monitors::default(),
            watches_overflow: options.spec.is_some_and(|spec| {
                spec.properties
                    .iter()
                    .any(|property| matches!(property.kind, Kind::Runtime(RuntimeCheck::Overflow)))
            }),
            queue: VecDeque::new(),
            depth: 0,
        }
    }

    fn report(&mut self, diagnostic: Diagnostic) {
        self.failed |= diagnostic.is_error();
        if diagnostic.is_error() || !diagnostic.span.is_some_and(|span| self.own_files.contains(&span.file)) {
            self.diagnostics.push(diagnostic);
        }
    }

    fn fail<T>(&mut self, error: Diagnostic) -> Checked<T> {
        self.report(error);
        Err(Failed)
    }

    /// Works out the value in `slot` once, and refuses one that depends on itself.
    fn once<T: Clone>(
        &mut self,
        slot: impl for<'s> Fn(&'s mut Self) -> &'s mut Lazy<T>,
        what: &stc_grammar::ast::Ident,
        work: impl FnOnce(&mut Self) -> Checked<T>,
    ) -> Checked<T> {
        match slot(self) {
            Lazy::Done(result) => return result.clone(),
            Lazy::Working => {
                let message = format!("`{}` contains or depends on itself", what.name);
                return self.fail(codes::CIRCULAR.at(what.span, message));
            }
            waiting => *waiting = Lazy::Working,
        }
        self.depth += 1;
        let result =
            limits::DECLARATION_DEPTH.admit(self, self.depth as u128, what.span).and_then(|()| work(self));
        self.depth -= 1;
        *slot(self) = Lazy::Done(result.clone());
        result
    }

    /// Checks everything that has been named so far, and all that it names in turn.
    fn drain(&mut self) {
        while let Some(work) = self.queue.pop_front() {
            self.failed |= match work {
                Work::Pou(pou) if stubs::is_unusable(self, self.instance_type(pou)) => Ok(()),
                Work::Structure(ty) if stubs::is_unusable(self, ty) => Ok(()),
                Work::Pou(pou) => self.complete_pou(pou),
                Work::Routine(routine) => statements::lower_routine(self, routine),
                Work::Structure(ty) => self.default_of(ty).map(drop),
                Work::Global(var) => self.define(var),
            }
            .is_err();
        }
    }

    fn finish(
        mut self,
        mut configuration: ir::Configuration,
        monitor: ir::Monitor,
        diagnostics: &mut Vec<Diagnostic>,
    ) -> Option<Program> {
        exposure::request_called_from_outside(&mut self);
        self.link_lists();
        self.failed |= schedule::update_task_info(&mut self, &configuration).is_err();
        self.drain();
        let setups = schedule::plan_cold_start(&mut self, &configuration);
        heap::complete_deleters(&mut self);
        schedule::postpone_jobs(&self, &mut configuration);
        self.refuse_contexts(&configuration);
        stubs::report_missing(&mut self);
        stubs::report_unread(&mut self);
        if !self.failed {
            self.lay_out_again();
            self.refuse_dangling_externals(&configuration);
            self.refuse_recursion();
        }
        let program = (!self.failed).then(|| {
            configuration.bodiless = self.names_of_bodiless();
            let mut program = Program {
                controller: self.controller,
                file_order: false,
                types: self.types.all.clone(),
                pous: std::mem::take(&mut self.pous),
                routines: std::mem::take(&mut self.routines),
                globals: std::mem::take(&mut self.globals),
                configuration,
                monitor,
                exposed: Vec::new(),
                client_calls: Vec::new(),
                covered_calls: Vec::new(),
                repeats_client_calls: false,
            };
            exposure::fill_in(&self, &mut program);
            schedule::complete_cold_start(&self, &mut program, &setups);
            program
        });
        // An initial value that is not constant is lowered twice.
        self.diagnostics.sort_by_key(|diagnostic| (diagnostic.span.is_none(), diagnostic.span));
        self.diagnostics.dedup();
        diagnostics.append(&mut self.diagnostics);
        program
    }

    pub fn unsupported<T>(&mut self, span: Span, what: &str) -> Checked<T> {
        self.fail(codes::UNSUPPORTED.at(span, format!("stc does not support {what}")))
    }
}
