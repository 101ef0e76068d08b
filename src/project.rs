//! The way from a command line's files to the IR. Every command goes through it.

mod assertions;

use crate::controller::{Controller, Family, Target};
use crate::import::plcopen::{Drawings, Editor, Order};
use crate::ir::{Program, Variant};
use crate::props::{Kind, Spec};
use crate::source::{SourceFile, Sources};
use crate::{check, import, workers};
use itertools::Itertools;
use rustc_hash::FxHashSet;
use stc_grammar::ast::{Item, Unit};
use stc_grammar::{Diagnostic, FileId};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub paths: Vec<PathBuf>,
    pub libraries: Vec<PathBuf>,
    pub import: import::Options,
    pub properties: Option<PathBuf>,
    /// `None` picks by the evidence in the source.
    pub target: Option<Target>,
    /// `stc.toml` gave the target, and not the command line.
    pub is_target_from_file: bool,
    pub entry: Option<String>,
    /// Nanoseconds between the scans of programs that no task runs.
    pub cycle: Option<i64>,
    pub stub_missing: bool,
    /// Functions and blocks lack the implicit EN and ENO.
    pub without_en_eno: bool,
    /// The clocks of the vendors' libraries follow the simulated time, and are no inputs.
    pub simulates_clocks: bool,
    /// Each arm of a branch or loop starts with a probe.
    pub probes_branches: bool,
    /// The IR keeps all that a missing library is told.
    pub keeps_unknowns: bool,
}

pub struct Project {
    pub settings: Settings,
    pub sources: Sources,
    pub unit: Unit,
    pub spec: Option<Arc<Spec>>,
    pub choice: Choice,
    /// All that the stages have said so far.
    pub diagnostics: Vec<Diagnostic>,
    pub drawings: Drawings,
    /// What the I/O mappings of its devices link.
    pub(crate) links: Vec<import::links::Link>,
    /// It compiles a file that is not there.
    pub(crate) lacks_files: bool,
    has_assertions_in_spec: bool,
    /// `None` if that changes nothing. It is read again when it is first needed.
    before_desugaring: Option<OnceLock<Unit>>,
    byte_addressed: bool,
    masks_float_faults: bool,
    /// It was saved by TwinCAT or CODESYS, so an error spoils only the POUs that it concerns.
    is_vendors: bool,
    is_titled: bool,
    library_files: FxHashSet<FileId>,
    excluded_files: FxHashSet<FileId>,
    /// How many of the errors in `diagnostics` leave the rest of the project fit to be checked.
    contained_errors: usize,
    /// The files that hold the program come first among the sources.
    file_count: usize,
}

/// The target, and why it is that one.
pub struct Choice {
    pub target: Target,
    pub reason: String,
    /// Nothing says which controller the program is for, so SAFE must hold on `codesys` too.
    pub is_open: bool,
}

/// How much of the project's own code its tasks reach.
#[derive(Default, serde::Serialize)]
pub struct Coverage {
    pub pous: usize,
    pub of: usize,
    /// The programs that no task runs.
    pub idle_programs: Vec<String>,
    /// The functions and blocks that no task comes to.
    pub unused: Vec<String>,
}

/// How much of a project is checked and lowered.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Extent {
    Everything,
    /// What the configuration reaches.
    Used,
}

/// A program, unless there is an error among the diagnostics.
type Lowered = (Option<Program>, Vec<Diagnostic>);

impl Project {
    /// Reads and parses the files. Look at [`Self::has_errors`] next.
    pub fn load(settings: Settings) -> Self {
        let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
        let Settings { paths, libraries, import, .. } = &settings;
        let mut loaded = import::load_with(paths, libraries, import.clone(), &mut sources, &mut diagnostics);
        let choice = Choice::new(&settings, loaded.evidence.take());
        // One editor builds the whole project, whichever tools saved its files.
        let is_built_by_beremiz = loaded.drawings.by_beremiz
            || matches!(choice.target, Target::One(Controller::Openplc | Controller::Beremiz));
        if is_built_by_beremiz && loaded.drawings.by_other && import.plcopen.editor.is_none() {
            (loaded, sources, diagnostics) =
                reload(&settings, &sources, |options| options.editor = Some(Editor::Beremiz));
        }
        let import::Loaded {
            unit,
            is_desugared,
            byte_addressed,
            masks_float_faults,
            is_vendors,
            is_titled,
            library_files,
            excluded_files,
            lacks_files,
            links,
            contained_errors,
            drawings,
            ..
        } = loaded;
        let file_count = sources.files().count();
        let mut project = Self {
            settings,
            sources,
            unit,
            spec: None,
            has_assertions_in_spec: false,
            before_desugaring: is_desugared.then(OnceLock::new),
            choice,
            diagnostics,
            drawings,
            byte_addressed,
            masks_float_faults,
            is_vendors,
            is_titled,
            library_files,
            excluded_files,
            lacks_files,
            links,
            contained_errors,
            file_count,
        };
        if let Some(file) = project.settings.properties.clone().and_then(|path| project.read(&path)) {
            project.spec = Spec::parse(file, &project.sources, &mut project.diagnostics).map(Arc::new);
        }
        project
    }

    /// A project with no code, because of an error in what should have named its files.
    pub(crate) fn unreadable(sources: Sources, error: Diagnostic) -> Self {
        Self { sources, diagnostics: vec![error], ..Self::load(Settings::default()) }
    }

    /// Adds a file that is no part of the program to the sources, so that diagnostics can point into it.
    pub fn read(&mut self, path: &Path) -> Option<FileId> {
        import::read(path, &mut self.sources).map_err(|error| self.diagnostics.push(error)).ok()
    }

    /// The code with its charts and Instruction List as they are written.
    pub(crate) fn as_written(&self) -> &Unit {
        let read = || reload(&self.settings, &self.sources, |options| options.is_for_show = true).0.unit;
        self.before_desugaring.as_ref().map_or(&self.unit, |unit| unit.get_or_init(read))
    }

    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The program as the settings describe it, unless there are errors.
    pub fn program(&mut self, extent: Extent) -> Option<Program> {
        let program = self.checked(extent);
        if program.is_none() && !self.has_errors() {
            let message = "the project cannot do without a file that `--exclude` leaves out";
            self.diagnostics.push(import::codes::UNREADABLE.unplaced(message));
        }
        if program.is_none() && self.settings.entry.is_none() {
            self.suggest_entry();
        }
        program
    }

    /// It is an error if the sources are empty, or hold only comments.
    pub fn require_declarations(&mut self) {
        if self.unit.items.iter().all(Item::is_pragma) && !self.has_errors() {
            let message = format!("nothing is declared in {}", self.title());
            self.diagnostics.push(import::codes::NOTHING_DECLARED.unplaced(message));
        }
    }

    /// Where no program runs, the names of a property file were probably meant for a block.
    fn suggest_entry(&mut self) {
        let Some(properties) = self.settings.properties.as_ref().map(|path| path.display().to_string())
        else {
            return;
        };
        let help = match &import::entries::of_library(&self.unit, self.is_titled, |_| None)[..] {
            [] => return,
            [only] => format!("no program runs `{only}`; to verify it alone, pass `--entry {only}`"),
            [first, ..] => {
                format!("no program runs these POUs; name one with `--entry`, as in `--entry {first}`")
            }
        };
        let is_in_properties =
            |it: &Diagnostic| it.span.is_some_and(|span| self.sources.file(span.file).name == properties);
        let first = self.diagnostics.iter_mut().find(|it| it.is_error() && is_in_properties(it));
        first.filter(|_| self.spec.is_some()).into_iter().for_each(|error| error.help.push(help.clone()));
    }

    fn checked(&mut self, extent: Extent) -> Option<Program> {
        if extent == Extent::Used {
            import::plcopen::require_chosen_application(&mut self.diagnostics);
        }
        let is_beyond_checking = self.is_beyond_checking();
        self.contained_errors = 0;
        if is_beyond_checking {
            return None;
        }
        if self.carries_on() {
            return self.program_despite_errors(extent);
        }
        if self.has_errors() {
            // The files that have no syntax error may have other errors.
            if extent == Extent::Everything && self.spec.is_none() {
                let found = self.lower(self.choice.controller(), extent).1;
                self.diagnostics.extend(found.into_iter().filter(Diagnostic::is_error));
            }
            return None;
        }
        let controller = self.choice.controller();
        let needs_all = extent == Extent::Used
            && controller.compiles_unused_pous()
            && !self.choice.is_open
            && self.settings.entry.is_none();
        let extents = [extent].into_iter().chain(needs_all.then_some(Extent::Everything));
        let mut lowered = self.lower_each(extents.map(|extent| (controller, extent)).collect()).into_iter();
        let ((program, diagnostics), (_, all)) = (lowered.next()?, lowered.next().unwrap_or_default());
        // Such a project does not build at all, unless all that it lacks is a library.
        if all.iter().any(Diagnostic::is_error)
            && !all.iter().any(|it| *it.code == check::codes::MISSING_LIBRARY)
        {
            self.diagnostics.extend(all);
            return None;
        }
        self.diagnostics.extend(diagnostics);
        program
    }

    fn is_beyond_checking(&self) -> bool {
        self.diagnostics.iter().filter(|it| it.is_error()).count() > self.contained_errors
    }

    fn carries_on(&self) -> bool {
        self.is_vendors && self.choice.controller().family() == Family::Codesys
    }

    /// The program of a vendor's project. What the tasks reach is lowered whatever errors can be confined. When
    /// everything is checked, the user's own mistakes stay errors.
    fn program_despite_errors(&mut self, extent: Extent) -> Option<Program> {
        let (program, mut found) = self.lower(self.choice.controller(), extent);
        if extent == Extent::Used && program.is_some() && self.settings.entry.is_none() {
            let spec = self.spec.take();
            found.extend(
                self.lower(self.choice.controller(), Extent::Everything)
                    .1
                    .into_iter()
                    .filter(Diagnostic::is_error),
            );
            self.spec = spec;
        }
        self.diagnostics.extend(found);
        let mut seen = FxHashSet::default();
        self.diagnostics.retain(|it| seen.insert((it.code.id, it.span, it.message.clone())));
        let is_in_library =
            |it: &Diagnostic| it.span.is_some_and(|span| self.library_files.contains(&span.file));
        // The user cannot act on a library's warnings, but must know what a verdict rests on.
        let assumptions = [&check::codes::STUBBED, &check::codes::TAKEN_AS_BODILESS];
        self.diagnostics.retain(|it| it.is_error() || !is_in_library(it) || assumptions.contains(&it.code));
        let limits = [&check::codes::UNSUPPORTED, &check::codes::MISSING_LIBRARY, &import::codes::LANGUAGE];
        for error in self.diagnostics.iter_mut().filter(|it| it.is_error() && program.is_some()) {
            if extent == Extent::Used || is_in_library(error) || limits.contains(&error.code) {
                error.message = format!("{}: {}", error.code.id, error.message);
                error.code = &check::codes::PASSED_OVER;
            }
        }
        if self.has_errors() {
            self.diagnostics.retain(|it| *it.code != check::codes::TAKEN_AS_BODILESS);
            return None;
        }
        program
    }

    /// The POUs that are verified one by one, if the sources are a library and only run-time checks are asked for.
    pub(crate) fn library_entries(&self) -> Vec<String> {
        let is_general = |spec: &Arc<Spec>| {
            spec.environment.names_nothing()
                && spec
                    .properties
                    .iter()
                    .all(|it| matches!(it.kind, Kind::Runtime(_)) || it.comment().is_some())
        };
        match self.settings.entry.is_none() && self.spec.as_ref().is_none_or(is_general) {
            true => import::entries::of_library(&self.unit, self.is_titled, |file| self.unread_entry(file)),
            false => Vec::new(),
        }
    }

    /// What stands for the POUs of a file that cannot be read, unless the user does not mean to verify them.
    fn unread_entry(&self, file: FileId) -> Option<String> {
        let path = &self.sources.file(file).name;
        let is_wanted = self.is_own(file) && !self.is_excluded(file);
        (is_wanted && import::entries::may_hold_entry(path)).then(|| path.clone())
    }

    /// Does some work as if `--entry` named this POU, on its program or on its first error.
    pub(crate) fn with_entry<T>(
        &mut self,
        entry: &str,
        work: impl FnOnce(&mut Self, Result<Program, Diagnostic>) -> T,
    ) -> T {
        if self.sources.files().any(|(_, file)| file.name == entry) {
            return work(self, Err(check::codes::ENTRY.unplaced("its declarations cannot be read")));
        }
        let outer = (self.settings.entry.replace(entry.into()), self.choice.reason.clone());
        let (program, diagnostics) = self.lower(self.choice.controller(), Extent::Used);
        let error = diagnostics.into_iter().find(Diagnostic::is_error);
        let unread = || check::codes::ENTRY.unplaced(format!("`{entry}` needs a file that cannot be read"));
        let result = work(self, program.ok_or_else(|| error.unwrap_or_else(unread)));
        (self.settings.entry, self.choice.reason) = outer;
        result
    }

    /// A program for the same controller in which nothing runs.
    pub(crate) fn empty_program(&mut self) -> Option<Program> {
        let options = check::Options {
            spec: self.spec.as_deref(),
            ..self.options(self.choice.controller(), Extent::Used)
        };
        check::check(&Unit::default(), &options, &mut self.sources, &mut Vec::new())
    }

    /// The other forms of a program on which a SAFE must hold: on further controllers, and in another order of drawings.
    pub fn variants(&mut self, program: &Program) -> Result<Vec<Variant>, Diagnostic> {
        let others = self.on_other_controllers();
        let controllers = [program].into_iter().chain(&others).map(|it| it.controller).collect_vec();
        Ok(Variant::list(program, self.in_file_order(&controllers)?.into_iter().chain(others)))
    }

    /// The program on each further controller that the choice allows, where it is a valid program there.
    fn on_other_controllers(&mut self) -> Vec<Program> {
        let mut others = self.choice.target.controllers().split_off(1);
        if self.choice.is_open {
            others.push(Controller::Codesys);
            self.choice.reason += ", so SAFE must hold on codesys too";
        }
        let lowered = self.lower_each(others.iter().map(|&controller| (controller, Extent::Used)).collect());
        let valid = others.into_iter().zip(lowered).filter_map(|(controller, (program, diagnostics))| {
            if let Some(error) = diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
                self.choice.reason +=
                    &format!(", but it is not valid on {}: {}", controller.name(), error.message);
            }
            program
        });
        valid.collect()
    }

    /// The program on each controller with its drawings in file order, where nothing says which order they run in.
    fn in_file_order(&mut self, controllers: &[Controller]) -> Result<Vec<Program>, Diagnostic> {
        if !self.drawings.order_is_open {
            return Ok(Vec::new());
        }
        self.choice.reason +=
            "; the editor is unknown, so SAFE must hold with drawings in page order and in file order";
        let (loaded, _, mut diagnostics) =
            reload(&self.settings, &self.sources, |it| it.order = Some(Order::File));
        let mut programs = Vec::new();
        for &controller in controllers {
            let options =
                check::Options { spec: self.spec.as_deref(), ..self.options(controller, Extent::Used) };
            let program = check::check(&loaded.unit, &options, &mut self.sources, &mut diagnostics);
            programs.extend(program.map(|program| Program { file_order: true, ..program }));
        }
        match diagnostics.into_iter().find(Diagnostic::is_error) {
            Some(error) => Err(error.help("this arises in file order; `--page-order` leaves that order out")),
            None => Ok(programs),
        }
    }

    /// Lowers the project in several ways, at the same time if it is large. After the first, [`Extent::Everything`] is
    /// only for its errors.
    fn lower_each(&mut self, ways: Vec<(Controller, Extent)>) -> Vec<Lowered> {
        let mut sources = std::mem::take(&mut self.sources);
        let threads = workers::for_source(sources.size()).min(ways.len());
        let mut apart = workers::map(threads, if threads > 1 { &ways[..] } else { &[] }, |&way| {
            let mut own = sources.clone();
            (self.lower_into(way, &mut own), own)
        })
        .into_iter();
        // Lowering adds texts of the library to the sources. Its spans are valid if the others have numbered them alike.
        let settle = |&way: &(Controller, Extent)| match apart.next() {
            Some((lowered, own)) if sources.adopt(&own) => lowered,
            Some(((Some(_), _), _)) if way != ways[0] && way.1 == Extent::Everything => Lowered::default(),
            _ => self.lower_into(way, &mut sources),
        };
        let all = ways.iter().map(settle).collect();
        self.sources = sources;
        all
    }

    fn lower(&mut self, controller: Controller, extent: Extent) -> Lowered {
        self.lower_each(vec![(controller, extent)]).remove(0)
    }

    fn lower_into(&self, (controller, extent): (Controller, Extent), sources: &mut Sources) -> Lowered {
        let options = check::Options { spec: self.spec.as_deref(), ..self.options(controller, extent) };
        let mut diagnostics = Vec::new();
        let started = std::time::Instant::now();
        let program = check::check(&self.unit, &options, sources, &mut diagnostics);
        let what = if extent == Extent::Used { "what the tasks reach" } else { "every POU" };
        tracing::info!(time = ?started.elapsed(), "checked {what} for {}", controller.name());
        let file_order = self.settings.import.plcopen.order == Some(Order::File);
        (program.map(|program| Program { file_order, ..program }), diagnostics)
    }

    /// With no properties.
    pub(crate) fn options(&self, controller: Controller, extent: Extent) -> check::Options<'static> {
        let defaults = check::Options::new(controller);
        check::Options {
            entry: self.settings.entry.clone(),
            cycle: self.settings.cycle.unwrap_or(defaults.cycle),
            used_only: extent == Extent::Used,
            stub_missing: self.settings.stub_missing,
            carries_on: self.carries_on(),
            masks_float_faults: self.masks_float_faults,
            byte_addressed: self.byte_addressed,
            simulates_clocks: self.settings.simulates_clocks,
            probes_branches: self.settings.probes_branches,
            keeps_unknowns: self.settings.keeps_unknowns,
            en_eno: !self.settings.without_en_eno,
            ..defaults
        }
    }

    /// The user's source files.
    pub fn files(&self) -> impl Iterator<Item = (FileId, &SourceFile)> {
        self.sources.files().take(self.file_count)
    }

    /// Whether a file holds the user's own code, and not a library's.
    pub(crate) fn is_own(&self, file: FileId) -> bool {
        (file.0 as usize) < self.file_count && !self.library_files.contains(&file)
    }

    /// Whether a project compiles this file, and `--exclude` leaves it out.
    pub(crate) fn is_excluded(&self, file: FileId) -> bool {
        self.excluded_files.contains(&file)
    }

    /// The program once more, when its diagnostics have been shown already.
    pub(crate) fn program_again(&mut self, extent: Extent) -> Option<Program> {
        self.lower(self.choice.controller(), extent).0
    }

    /// The paths as the user gave them.
    pub fn title(&self) -> String {
        match &self.settings.paths[..] {
            [first, rest @ ..] if rest.len() > 2 => format!("{} and {} more", first.display(), rest.len()),
            paths => paths.iter().map(|path| path.display()).join(", "),
        }
    }
}

/// Parses the same texts again, with other options for drawings. Each file keeps its number, so the spans
/// of the result are valid in `earlier` too.
fn reload(
    settings: &Settings,
    earlier: &Sources,
    change: impl FnOnce(&mut import::plcopen::Options),
) -> (import::Loaded, Sources, Vec<Diagnostic>) {
    let texts = earlier.files().map(|(_, file)| (PathBuf::from(&file.name), file.text.clone())).collect();
    let mut options = import::Options { texts, ..settings.import.clone() };
    change(&mut options.plcopen);
    let (mut sources, mut diagnostics) = (Sources::default(), Vec::new());
    let loaded =
        import::load_with(&settings.paths, &settings.libraries, options, &mut sources, &mut diagnostics);
    (loaded, sources, diagnostics)
}

impl Choice {
    /// The controller for which the program is checked, translated and run.
    pub fn controller(&self) -> Controller {
        self.target.controller()
    }

    fn new(settings: &Settings, evidence: Option<(Target, String)>) -> Self {
        let reason = if settings.is_target_from_file { "named in stc.toml" } else { "named by --target" };
        match settings.target.map(|target| (target, reason.into())).or(evidence) {
            Some((target, reason)) => Self { target, reason, is_open: false },
            None => {
                Self { target: Target::Matiec, reason: "nothing names a controller".into(), is_open: true }
            }
        }
    }
}

impl std::fmt::Display for Choice {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}: {}", self.target.name(), self.reason)
    }
}
