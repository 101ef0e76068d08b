//! A program on its way to C: what is known of it as a whole, which every part of the output consults.

use super::c::{Dialect, Printer};
use super::faults::Faults;
use super::locations::Locations;
use super::names::{self, Names, Scope};
use super::overlap::{self, Overlaps};
use super::text::{Text, inert, put};
use super::usage::Usage;
use super::{File, Options};
use crate::ir::{GlobalId, Origin, PouId, Program, Storage, TypeId, TypeKind};
use crate::source::Sources;
use rustc_hash::{FxHashMap, FxHashSet};

use stc_grammar::{Diagnostic, Span};

pub struct Emitter<'a> {
    pub program: &'a Program,
    pub sources: &'a Sources,
    pub options: &'a Options,
    pub printer: Printer,
    pub names: Names,
    pub usage: Usage,
    pub faults: Faults,
    pub locations: Locations<'a>,
    pub overlaps: Overlaps,
    /// For each global whose name several resources declare: all of those.
    pub namesakes: FxHashMap<GlobalId, Vec<GlobalId>>,
    pub job_instances: FxHashSet<GlobalId>,
    /// The POUs with no base whose instances, and those of their descendants, record their POU.
    pub tagged: FxHashSet<PouId>,
    /// Memory may be reached as another type than it was declared with, or be misaligned.
    pub puns: bool,
    /// For each type: the POUs of the instances in it, not counting those inside other instances.
    pub instances: Vec<Vec<PouId>>,
    /// For each POU: an instance of it holds a variable that a pointer may point into.
    pub searched: Vec<bool>,
    /// For each POU: an instance of it, or one that it holds, has a start routine.
    pub started: Vec<bool>,
    /// For a harness: the most passes that a loop makes, where that is known.
    pub loop_bounds: Option<FxHashMap<Span, u64>>,
}

impl<'a> Emitter<'a> {
    pub fn new(program: &'a Program, sources: &'a Sources, options: &'a Options) -> Result<Self, Diagnostic> {
        let (usage, locations) = (Usage::new(program), Locations::new(program)?);
        let mut emitter = Self {
            program,
            sources,
            options,
            printer: Printer::new(Dialect::Iec),
            names: Names::new(program, options.abi),
            faults: Faults::new(program, &usage, false),
            overlaps: overlap::find(program, &locations),
            locations,
            namesakes: FxHashMap::default(),
            job_instances: program.configuration.jobs.iter().map(|job| job.instance).collect(),
            tagged: super::objects::tagged(program, &usage)?,
            puns: usage.follows_pointers
                || (0..program.types.len()).any(|ty| is_overlaid(program, TypeId(ty as u32))),
            instances: instances_by_type(program),
            searched: Vec::new(),
            started: Vec::new(),
            loop_bounds: None,
            usage,
        };
        emitter.namesakes = emitter.find_namesakes()?;
        emitter.searched = emitter.inherited(&|pou| {
            (0..program.pous[pou].members.len() as u32).any(|index| emitter.is_pointed_at(pou, index))
        });
        emitter.started = emitter.inherited(&|pou| program.pous[pou].start.is_some());
        emitter.define_share();
        Ok(emitter)
    }

    /// For each POU: whether it, or the POU of any instance inside it, passes a test.
    fn inherited(&self, test: &dyn Fn(PouId) -> bool) -> Vec<bool> {
        fn decide(
            emitter: &Emitter,
            pou: PouId,
            test: &dyn Fn(PouId) -> bool,
            known: &mut [Option<bool>],
        ) -> bool {
            if let Some(answer) = known[pou.index()] {
                return answer;
            }
            let mut held = emitter.held_members(pou).flat_map(|index| {
                &emitter.instances[emitter.program.pous[pou].members[index as usize].ty.index()]
            });
            let answer = test(pou) || held.any(|&inner| decide(emitter, inner, test, known));
            *known[pou.index()].insert(answer)
        }
        let mut known = vec![None; self.program.pous.len()];
        self.pous().map(|pou| decide(self, pou, test, &mut known)).collect()
    }

    /// The indices of the members whose values lie inside an instance.
    pub fn held_members(&self, pou: PouId) -> impl Iterator<Item = u32> {
        let members = (0..).zip(&self.program.pous[pou].members);
        let held = members
            .filter(|(_, member)| !matches!(member.storage, Storage::External(_) | Storage::Reference));
        held.map(|(index, _)| index)
    }

    pub fn files(&self) -> Vec<File> {
        let mut taken = Scope::default();
        let stems = self.domain_stems(&mut taken);
        let domains = if self.has_configuration() {
            self.configuration_files(&stems[0], &stems[1..])
        } else {
            Vec::new()
        };
        let listings =
            [("LOCATED_VARIABLES.h", self.located_variables()), ("VARIABLES.csv", self.variables())];
        // POUS.h holds the helpers that all the others turn out to need, so it comes last.
        let mut files = self.pou_files(&mut |name| taken.claim_file(name));
        files.splice(2..2, listings.map(|(name, text)| (name.to_owned(), text)));
        files.extend(domains);
        files.into_iter().map(|(name, text)| (name, text.into())).collect()
    }

    /// The names of the files of the configuration and of each resource, without their extensions.
    pub fn domain_stems(&self, taken: &mut Scope) -> Vec<String> {
        let configuration = &self.program.configuration;
        [&configuration.name]
            .into_iter()
            .chain(&configuration.resources)
            .map(|name| taken.claim_file(name))
            .collect()
    }

    /// A configuration that stc made up is needed all the same if it holds more than the programs.
    pub fn has_configuration(&self) -> bool {
        self.program.configuration.declared
            || !self.options.declared_only
            || self.globals().any(|id| !self.job_instances.contains(&id))
    }

    /// The `#include`s that every file starts with.
    pub fn include_library(&self, out: &mut Text) {
        if self.options.without_en_eno {
            out.verbatim("#ifndef DISABLE_EN_ENO_PARAMETERS\n#define DISABLE_EN_ENO_PARAMETERS\n#endif\n");
        }
        put!(out, "#include \"iec_std_lib.h\"\n#include \"accessor.h\"");
    }

    pub fn type_name(&self, ty: TypeId) -> &str {
        &self.names.types[ty.index()].declared
    }

    pub fn shape(&self, ty: TypeId) -> &str {
        &self.names.types[ty.index()].shape
    }

    /// The type behind any aliases and subranges.
    pub fn resolved(&self, ty: TypeId) -> TypeId {
        match self.program.types[ty].kind {
            TypeKind::Alias(base) | TypeKind::Subrange { base, .. } => self.resolved(base),
            _ => ty,
        }
    }

    pub fn pou_of(&self, ty: TypeId) -> Option<PouId> {
        match self.program.kind(ty) {
            TypeKind::Instance(pou) => Some(*pou),
            _ => None,
        }
    }

    pub fn holds_instances(&self, ty: TypeId) -> bool {
        !self.instances[ty.index()].is_empty()
    }

    pub fn pous(&self) -> impl Iterator<Item = PouId> + use<> {
        (0..self.program.pous.len() as u32).map(PouId)
    }

    /// The globals of the plant, as opposed to the monitors'.
    pub fn globals(&self) -> impl Iterator<Item = GlobalId> {
        (0..self.program.globals.len() as u32)
            .map(GlobalId)
            .filter(|global| !self.usage.monitor_globals[global.index()])
    }

    /// A place in the source as `plant.st:21`. The folder is left out, so that the C is the same wherever
    /// it is made.
    pub fn position(&self, span: Span) -> String {
        let file = self.sources.file(span.file);
        let name = file.name.rsplit(['/', '\\']).next().unwrap_or_default();
        format!("{}:{}", inert(name), file.line(span.start as usize))
    }
}

/// Whether the headers already hold the C of something.
pub fn is_supplied(origin: Origin) -> bool {
    matches!(origin, Origin::Header | Origin::Included)
}

pub fn is_packed(program: &Program, ty: TypeId) -> bool {
    let ty = &program.types[ty];
    matches!(ty.kind, TypeKind::Struct { .. })
        && names::parts(&ty.kind).any(|part| program.types[part].align > ty.align)
}

fn is_overlaid(program: &Program, ty: TypeId) -> bool {
    matches!(program.types[ty].kind, TypeKind::Struct { union: true, .. }) || is_packed(program, ty)
}

fn instances_by_type(program: &Program) -> Vec<Vec<PouId>> {
    fn find(program: &Program, ty: TypeId, found: &mut [Option<Vec<PouId>>]) -> Vec<PouId> {
        if let Some(known) = &found[ty.index()] {
            return known.clone();
        }
        let mut pous: Vec<_> = match &program.types[ty].kind {
            TypeKind::Instance(pou) => vec![*pou],
            kind => names::parts(kind).flat_map(|part| find(program, part, found)).collect(),
        };
        pous.sort_unstable();
        pous.dedup();
        found[ty.index()].insert(pous).clone()
    }
    let mut found = vec![None; program.types.len()];
    (0..program.types.len() as u32).map(|ty| find(program, TypeId(ty), &mut found)).collect()
}
