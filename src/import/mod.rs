//! Reads files of every format, and folders of them, into one syntax tree in which all code is ST.

pub mod codes;
mod codesys2;
mod defines;
pub(crate) mod described;
pub mod entries;
mod evidence;
mod exclusions;
mod export;
mod files;
mod library;
pub(crate) mod links;
mod members;
mod native;
mod outside;
pub mod plcopen;
mod plcproj;
mod projects;
pub(crate) mod references;
mod rungs;
mod schedule;
mod solution;
mod twincat;
mod vendor;
pub mod xml;

pub use exclusions::{Exclusion, Exclusions};
pub use library::name as name_of;

use crate::controller::{Controller, Family, Target};
use crate::desugar;
use crate::source::Sources;
use evidence::{Evidence, Strength};
use files::Format;
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use schedule::Schedule;
use stc_grammar::ast::{Body, Item, LibraryKind, Unit};
use stc_grammar::{Diagnostic, FileId, Fragment, ParseOptions, Span};
use std::path::{Path, PathBuf};
use std::sync::Arc;

/// What some files declare, and what they say about the controller that they are meant for.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub unit: Unit,
    /// Some chart or Instruction List has become Structured Text.
    pub is_desugared: bool,
    /// The target that `--target auto` picks, and why.
    pub evidence: Option<(Target, String)>,
    /// `%IW2` is at byte 2, as in TwinCAT, and not at byte 4.
    pub byte_addressed: bool,
    pub drawings: plcopen::Drawings,
    /// What the I/O mappings of its devices link.
    pub links: Vec<links::Link>,
    /// Some of it was saved by TwinCAT or CODESYS.
    pub is_vendors: bool,
    /// Its PLC project has a title, without which it could not be saved as a library.
    pub is_titled: bool,
    /// A task goes on after a floating-point exception.
    pub masks_float_faults: bool,
    /// The files that are not the user's own code: those that `--lib` gave, and those that describe types.
    pub library_files: FxHashSet<FileId>,
    /// The files that a project compiles and `--exclude` leaves out.
    pub excluded_files: FxHashSet<FileId>,
    /// A project compiles a file that is not there.
    pub lacks_files: bool,
    /// How many of the errors leave a [`Body::Unread`] or an [`Item::Unread`], so that the rest can be checked.
    pub contained_errors: usize,
}

#[derive(Clone, Debug, Default)]
pub struct Options {
    pub parse: ParseOptions,
    pub plcopen: plcopen::Options,
    /// Files that are passed over, even where another includes them.
    pub skipped: Vec<PathBuf>,
    pub excluded: Exclusions,
    /// The last place in which `{#include}` looks.
    pub include_folder: Option<PathBuf>,
    /// The text of files that have been read before, by their paths. A pipe cannot be read twice.
    pub texts: FxHashMap<PathBuf, Arc<str>>,
}

/// Reads files and folders, each file once. `libraries` supply what `paths` do not declare.
pub fn load(
    paths: &[PathBuf],
    libraries: &[PathBuf],
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Loaded {
    load_with(paths, libraries, Options::default(), sources, diagnostics)
}

pub fn load_with(
    paths: &[PathBuf],
    libraries: &[PathBuf],
    Options { parse, plcopen, skipped, excluded, include_folder, texts }: Options,
    sources: &mut Sources,
    diagnostics: &mut Vec<Diagnostic>,
) -> Loaded {
    let mut loader = Loader {
        options: parse,
        plcopen,
        excluded,
        include_folder,
        texts,
        ..Loader::new(sources, diagnostics)
    };
    loader.seen.extend(skipped.iter().filter_map(|path| path.canonicalize().ok()));
    paths.iter().for_each(|path| loader.program(path));
    let mut items = loader.take_items();
    loader.add_libraries(&mut items, libraries);
    loader.finish(items)
}

/// `CheckBounds` and its kin apply to libraries only under this compiler define.
fn defines_library_checks(options: &ParseOptions) -> bool {
    options.defines.iter().any(|(name, _)| name == "checks_in_libs")
}

/// Adds a file that holds no code, such as a property file, to the sources.
pub fn read(path: &Path, sources: &mut Sources) -> Result<FileId, Diagnostic> {
    Ok(sources.add(path.display().to_string(), files::read(path)?))
}

/// Reads text as if it were the file `name`.
pub fn load_text(name: &str, text: &str, sources: &mut Sources, diagnostics: &mut Vec<Diagnostic>) -> Loaded {
    let mut loader = Loader::new(sources, diagnostics);
    loader.text(Path::new(name), text.into());
    let items = loader.take_items();
    loader.finish(items)
}

struct Loader<'a> {
    sources: &'a mut Sources,
    diagnostics: &'a mut Vec<Diagnostic>,
    options: ParseOptions,
    plcopen: plcopen::Options,
    include_folder: Option<PathBuf>,
    texts: FxHashMap<PathBuf, Arc<str>>,
    seen: FxHashSet<PathBuf>,
    loaded: Loaded,
    schedule: Schedule,
    evidence: Vec<Evidence>,
    /// A file says that it is for MatIEC and uses what only CODESYS has. A comment is easily forged, so
    /// a proof must then hold on both.
    target_disputed: bool,
    /// A `.plcproj` that has been read defines `checks_in_libs`.
    checks_libraries: bool,
    excluded: Exclusions,
    /// The PLC projects that a reference may mean.
    shelf: Vec<(solution::Listing, LibraryKind)>,
    /// Those of the `.plcproj` whose files are being read.
    sub_objects: Vec<members::SubObject>,
    described: described::Described,
    /// The errors of files that a folder happened to hold, and that declare nothing.
    strays: Vec<Diagnostic>,
    /// The native exports whose code has not been read yet.
    natives: Vec<FileId>,
    /// The latest file of text declares something.
    declares: bool,
}

impl<'a> Loader<'a> {
    fn new(sources: &'a mut Sources, diagnostics: &'a mut Vec<Diagnostic>) -> Self {
        let (options, plcopen, include_folder, texts, seen, loaded, schedule) = Default::default();
        Self {
            sources,
            diagnostics,
            options,
            plcopen,
            include_folder,
            texts,
            seen,
            loaded,
            schedule,
            evidence: Vec::new(),
            target_disputed: false,
            checks_libraries: false,
            excluded: Exclusions::default(),
            shelf: Vec::new(),
            sub_objects: Vec::new(),
            described: described::Described::default(),
            strays: Vec::new(),
            natives: Vec::new(),
            declares: false,
        }
    }

    fn is_new(&mut self, path: &Path) -> bool {
        self.seen.insert(path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    fn has_read(&self, path: &Path) -> bool {
        self.seen.contains(&path.canonicalize().unwrap_or_else(|_| path.to_owned()))
    }

    /// Reads a file that the user did not name. A note or a snippet may have the extension of source code.
    fn found_file(&mut self, path: &Path) {
        let (mark, contained) = (self.diagnostics.len(), self.loaded.contained_errors);
        self.declares = false;
        let items = self.loaded.unit.items.len();
        self.file(path, None);
        let is_text = matches!(Format::by_extension(path), Some(Format::Text | Format::Rungs));
        if is_text && !self.declares && errors(&self.diagnostics[mark..]) > 0 {
            self.strays.extend(self.diagnostics.drain(mark..).filter(Diagnostic::is_error).take(1));
            self.loaded.unit.items.truncate(items);
            self.loaded.contained_errors = contained;
        }
    }

    /// Leaves out the items from `first` on, if the file has more errors since `mark` than its bodies hold.
    fn contain(&mut self, file: FileId, first: usize, mark: usize, in_bodies: usize) {
        let count = errors(&self.diagnostics[mark..]);
        if count > in_bodies {
            self.loaded.unit.items.splice(first.., [Item::Unread(file)]);
        }
        self.loaded.contained_errors += count;
    }

    /// `named_at` is where another file asks for this one.
    fn file(&mut self, path: &Path, named_at: Option<Span>) {
        if self.is_new(path) {
            match self.texts.get(path).cloned().map_or_else(|| files::read(path).map(Arc::from), Ok) {
                Ok(text) if text.trim().is_empty() && files::is_missed_by_no_code(path) => {
                    let error = codes::OBJECT.unplaced(format!("{} is empty", path.display()));
                    let help = "restore the file, or leave it out with `--exclude`";
                    self.diagnostics.push(Diagnostic { span: named_at, ..error.help(help) });
                }
                Ok(text) if text.trim().is_empty() => {
                    let mut warning = codes::EMPTY.unplaced(format!("{} is empty", path.display()));
                    if files::may_tell_of_writes(path) {
                        warning = warning.help(
                            "if it was a symbol file, a network variable list or a visualisation, export it again: \
                             a proof misses what it lets the outside write",
                        );
                    }
                    self.diagnostics.push(warning);
                }
                Ok(text) => self.text(path, text),
                Err(error) if named_at.is_some() && !path.exists() && files::is_missed_by_no_code(path) => {
                    let help = "restore the file, or leave it out with `--exclude`; a proof then misses what it says";
                    self.diagnostics.push(Diagnostic { span: named_at, ..error.help(help) });
                }
                Err(error) => self.diagnostics.push(Diagnostic { span: named_at, ..error }),
            }
        }
    }

    fn text(&mut self, path: &Path, text: Arc<str>) {
        let file = self.sources.add(path.display().to_string(), text);
        let text = self.sources.file(file).text.clone();
        let whole = Fragment::whole(&text, file);
        let format = Format::of(path, &text);
        match format {
            Format::Text => {
                let mark = self.diagnostics.len();
                let mut unit = stc_grammar::parse_unit(whole, &self.options, self.diagnostics);
                self.declares |= unit.items.iter().any(|item| !item.is_pragma());
                if errors(&self.diagnostics[mark..]) > 0 {
                    unit.items.retain(|item| included(item).is_some());
                    self.contain(file, self.loaded.unit.items.len(), mark, 0);
                }
                if let Some(target) = self.named_target(whole) {
                    let family = target.controller().family();
                    self.target_disputed |= family == Family::Matiec && unit.codesys_only.take().is_some();
                    self.note(
                        target,
                        Strength::Stated,
                        format!("the first line of {} says so", path.display()),
                    );
                }
                self.with_includes(unit, path);
            }
            Format::Rungs => self.loaded.unit.items.extend(rungs::read(whole, self.diagnostics)),
            Format::Plcopen => {
                let Loaded {
                    unit,
                    evidence,
                    byte_addressed,
                    drawings,
                    links,
                    is_vendors,
                    contained_errors,
                    ..
                } = plcopen::read(file, &self.options, &self.plcopen, self.sources, self.diagnostics);
                self.loaded.unit.items.extend(unit.items);
                self.loaded.unit.codesys_only = self.loaded.unit.codesys_only.or(unit.codesys_only);
                self.loaded.byte_addressed |= byte_addressed;
                self.loaded.is_vendors |= is_vendors;
                self.loaded.contained_errors += contained_errors;
                self.loaded.drawings |= drawings;
                self.loaded.links.extend(links);
                if let Some((target, reason)) = evidence {
                    self.note(target, Strength::Format, reason);
                }
            }
            Format::Outside | Format::Native | Format::Hmi => {
                self.natives.extend((format == Format::Native).then_some(file));
                let found = outside::read(format == Format::Hmi, whole, folder(path), self.diagnostics);
                self.loaded.unit.items.extend(found.into_items());
            }
            Format::TwincatProject => self.project(whole, path),
            Format::TwincatSystem | Format::Solution => {
                self.diagnostics
                    .push(codes::OBJECT.at(whole.span(0..0), "a solution cannot be included in code"));
            }
            Format::Twincat | Format::Export => self.vendor(whole, path, format == Format::Twincat),
        }
    }

    /// Adds a unit's items, with those of each included file in place of its `{#include}`.
    fn with_includes(&mut self, unit: Unit, path: &Path) {
        self.loaded.unit.codesys_only = self.loaded.unit.codesys_only.or(unit.codesys_only);
        for item in unit.items {
            let Some((name, span)) = included(&item) else {
                self.loaded.unit.items.push(item);
                continue;
            };
            let folders = [folder(path), Path::new("")].into_iter().chain(self.include_folder.as_deref());
            let found = folders.map(|folder| folder.join(name)).find(|place| place.is_file());
            match found {
                Some(found) => self.file(&found, Some(span)),
                None => self.diagnostics.push(codes::INCLUDE.at(span, format!("cannot find `{name}`"))),
            }
        }
    }

    fn reader(&mut self, file: FileId) -> vendor::Reader<'_> {
        vendor::Reader {
            contained_errors: 0,
            file,
            options: self.options.clone(),
            sub_objects: &self.sub_objects,
            items: &mut self.loaded.unit.items,
            schedule: &mut self.schedule,
            diagnostics: self.diagnostics,
        }
    }

    /// Reads the code of the native exports. Beside other files with POUs, they were given for their visualisations.
    fn native_code(&mut self) {
        let files = std::mem::take(&mut self.natives).into_iter().map(|file| (file, self.sources.file(file)));
        let files =
            files.map(|(file, source)| (file, source.name.clone(), source.text.clone())).collect_vec();
        if files.is_empty() {
            return;
        }
        let parsed =
            files.iter().filter_map(|(file, name, text)| Some((*file, name, xml::parse(text, *file).ok()?)));
        let exports = parsed.collect_vec();
        let pous = self.loaded.unit.items.iter().filter(|item| matches!(item, Item::Pou(_)));
        let declared: FxHashSet<_> = pous.filter_map(name_of).cloned().collect();
        for (file, name, document) in &exports {
            let root = document.root_element();
            if !declared.is_empty() {
                if let Some(pou) = native::pou_names(root).iter().find(|pou| !declared.contains(pou)) {
                    let message = format!("other files give the code, so `{pou}` is not read from {name}");
                    self.diagnostics.push(codes::NOT_READ.unplaced(message));
                }
                continue;
            }
            let mut reader = self.reader(*file);
            reader.options.keeps_declared_branches = true;
            native::read(root, &mut reader);
            self.loaded.contained_errors += reader.contained_errors;
            self.loaded.is_vendors = true;
            self.note(
                Target::One(Controller::Codesys),
                Strength::Format,
                format!("{name} is a CODESYS export"),
            );
        }
    }

    fn vendor(&mut self, whole: Fragment, path: &Path, is_twincat: bool) {
        let (first, mark) = (self.loaded.unit.items.len(), self.diagnostics.len());
        let mut reader = self.reader(whole.file);
        let (controller, origin) = if is_twincat {
            twincat::read(whole.text, &mut reader);
            (Controller::Twincat, "a TwinCAT file")
        } else {
            export::read(whole.text, &mut reader);
            (Controller::Codesys, "a CoDeSys 2 export")
        };
        let in_bodies = reader.contained_errors;
        // An export holds the whole project, and nothing runs without its tasks.
        if is_twincat && files::extension(path) != "tctto" {
            self.contain(whole.file, first, mark, in_bodies);
        }
        self.loaded.is_vendors = true;
        self.loaded.byte_addressed |= is_twincat;
        self.note(Target::One(controller), Strength::Format, format!("{} is {origin}", path.display()));
    }

    /// The target that a first line such as [`heading`] writes names.
    fn named_target(&mut self, whole: Fragment) -> Option<Target> {
        let comment = whole.text.trim_start().strip_prefix("(*")?.split_once("*)")?.0;
        let (key, name) = comment.split_once(':')?;
        if !key.split_whitespace().join(" ").eq_ignore_ascii_case("stc target") {
            return None;
        }
        let (name, start) = (name.trim(), whole.text.find(comment)?);
        let target = Target::named(name);
        if target.is_none() && !name.eq_ignore_ascii_case("auto") {
            let span = whole.span(start..start + comment.len());
            let error = codes::UNKNOWN_TARGET.at(span, format!("no target is called `{name}`"));
            self.diagnostics
                .push(error.help(format!("write one of {}", Target::all().map(Target::name).join(", "))));
        }
        target
    }

    fn note(&mut self, target: Target, strength: Strength, reason: String) {
        self.evidence.push(Evidence { target, strength, reason });
    }

    /// What has been read since the last call, with its tasks as a configuration.
    fn take_items(&mut self) -> Vec<Item> {
        self.native_code();
        let mut items = std::mem::take(&mut self.loaded.unit.items);
        items.extend(
            std::mem::take(&mut self.schedule).into_configuration(self.diagnostics).map(Item::Configuration),
        );
        items
    }

    /// Leaves one warning for all the texts that are stored as UTF-8, since one setting of the compiler decides them all.
    fn count_utf8_texts(&mut self) {
        let is_utf8 = |it: &Diagnostic| *it.code == stc_grammar::codes::UTF8_TEXT;
        let Some(first) = self.diagnostics.iter().position(is_utf8) else { return };
        let others = self.diagnostics.extract_if(first + 1.., |it| is_utf8(it)).count();
        if others > 0 {
            self.diagnostics[first].message = format!("this text and {others} more are stored as UTF-8");
        }
    }

    fn finish(mut self, mut items: Vec<Item>) -> Loaded {
        if let Some((span, construct)) = self.loaded.unit.codesys_only {
            let reason = format!("{} uses {construct}, which only CODESYS has", self.sources.locate(span));
            self.note(Target::One(Controller::Codesys), Strength::Syntax, reason);
        }
        if items.iter().any(|item| matches!(item, Item::Configuration(_))) {
            self.note(Target::Matiec, Strength::Syntax, "the source has a CONFIGURATION".to_owned());
        }
        self.loaded.evidence = evidence::weigh(std::mem::take(&mut self.evidence));
        let is_disputed =
            |target: Target| self.target_disputed && target.controller().family() == Family::Matiec;
        self.loaded.evidence.take_if(|(target, _)| is_disputed(*target));
        library::mark_external(&mut items);
        self.loaded.unit.items = items;
        self.count_utf8_texts();
        // Beside a whole project that an editor saved, a file that declares nothing is no part of the program.
        let warning = |error: Diagnostic| Diagnostic {
            code: &codes::STRAY,
            message: format!("passed over: {}", error.message),
            help: Vec::new(),
            ..error
        };
        let is_vendors = self.loaded.is_vendors;
        self.diagnostics
            .extend(self.strays.into_iter().map(|error| if is_vendors { warning(error) } else { error }));
        // A tree with other errors has holes, which would be reported again as other mistakes.
        if errors(self.diagnostics) == self.loaded.contained_errors && !self.plcopen.is_for_show {
            self.loaded.is_desugared = desugar::unit(&mut self.loaded.unit, self.diagnostics);
        }
        self.loaded
    }
}

/// The first line of printed ST. Its syntax alone could point to another target than its source had:
/// a ladder's jump becomes `JMP`, and a CODESYS export may use nothing of CODESYS's.
pub fn heading(target: Target) -> String {
    format!("(* stc target: {} *)", target.name())
}

fn errors(diagnostics: &[Diagnostic]) -> usize {
    diagnostics.iter().filter(|it| it.is_error()).count()
}

/// A body, unless reading it gave these errors, which are added to the count of those that are `contained`.
fn unless_faulty(body: Body, diagnostics: &[Diagnostic], contained: &mut usize) -> Body {
    *contained += errors(diagnostics);
    diagnostics
        .iter()
        .find(|it| it.is_error())
        .map_or(body, |error| Body::Unread(Box::new(error.clone()), None))
}

fn folder(file: &Path) -> &Path {
    file.parent().unwrap_or(file)
}

/// The file that MatIEC's `{#include "name"}` names.
fn included(item: &Item) -> Option<(&str, Span)> {
    let Item::Pragma(text, span) = item else { return None };
    Some((text.trim().strip_prefix("#include")?.trim().trim_matches('"'), *span))
}
