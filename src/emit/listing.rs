//! `VARIABLES.csv`, from which a debugger learns the variables, and `LOCATED_VARIABLES.h`, from which a
//! runtime learns the addresses.

use super::c::iec_name;
use super::emitter::Emitter;
use super::locations::{area, size};
use super::names::{is_step, is_unlisted, upper};
use super::site::Holder;
use super::text::{Text, put};
use crate::ir::{GlobalId, PouId, Storage, TypeKind, Variable};
use itertools::Itertools;
use stc_grammar::ast::{Area, Name};

impl Emitter<'_> {
    /// OpenPLC's glue generator reads every line as a variable, so the file has no comment.
    pub fn located_variables(&self) -> String {
        let mut out = Text::default();
        for (pointer, location) in &self.locations.all {
            let (address, ty) = (location.address, self.stored_as(location.ty));
            put!(
                out,
                "__LOCATED_VAR({ty},{pointer},{},{},{})",
                area(address),
                size(address),
                address.parts.iter().format(",")
            );
        }
        out.finish()
    }

    /// The elementary type that a runtime should take a value for, if there is one.
    fn stored_as(&self, ty: crate::ir::TypeId) -> &str {
        match self.program.kind(ty) {
            TypeKind::Time { scalar, timespec: false, .. } => iec_name(*scalar),
            TypeKind::Pointer(_) => "ULINT",
            _ => self.shape(ty),
        }
    }

    pub fn variables(&self) -> String {
        if !self.has_configuration() {
            return "// Programs\n\n// Variables\n\n\n// Ticktime\n0\n".into();
        }
        let mut listing = Listing { emitter: self, out: Text::default().sized_for(self.sources, 3), rows: 0 };
        listing.out.line("// Programs");
        for (number, id) in self.job_instances.iter().sorted().enumerate() {
            let pou =
                self.pou_of(self.program.globals[*id].ty).map_or("", |pou| &self.names.pous[pou.index()]);
            put!(listing.out, "{number};{};{pou};", listing.path_of(*id).c);
        }
        listing.out.verbatim("\n// Variables\n");
        let in_order = self
            .globals()
            .sorted_by_key(|id| (self.names.globals[id.index()].resource, self.job_instances.contains(id)));
        for id in in_order {
            listing.variable(
                &self.program.globals[id],
                &listing.path_of(id),
                &self.global_cell(id).holder,
                false,
            );
        }
        put!(listing.out, "\n\n// Ticktime\n{}", self.program.configuration.tick);
        listing.out.finish()
    }
}

/// The way to a variable, in the source's names and in C's.
struct Path {
    iec: String,
    c: String,
}

impl Path {
    fn then(&self, name: &Name, c: &str) -> Self {
        let dotted = |text: &str| text.split('.').map(|part| upper(&Name::new(part))).join(".");
        // A transition is named by its steps, as in `A,B->C`.
        let iec = name.as_str().split("->").map(|steps| steps.split(',').map(dotted).join(",")).join("->");
        Self { iec: format!("{}.{iec}", self.iec), c: format!("{}.{c}", self.c) }
    }
}

struct Listing<'a> {
    emitter: &'a Emitter<'a>,
    out: Text,
    rows: usize,
}

impl Listing<'_> {
    fn path_of(&self, id: GlobalId) -> Path {
        let (names, program) = (&self.emitter.names, self.emitter.program);
        let global = &names.globals[id.index()];
        let mut path = Path { iec: names.configuration.clone(), c: names.configuration.clone() };
        if let Some(resource) = global.resource {
            path = path.then(&program.configuration.resources[resource], &names.resources[resource]);
        }
        path.then(&program.globals[id].name, &global.name)
    }

    fn row(&mut self, kind: &str, path: &Path, types: [&str; 2], retain: bool) {
        let [base, declared] = types;
        put!(
            self.out,
            "{};{kind};{};{};{base};{declared};{};",
            self.rows,
            path.iec,
            path.c,
            u8::from(retain)
        );
        self.rows += 1;
    }

    /// Arrays and structures are left out, as MatIEC's debugger has no way to read them.
    fn variable(&mut self, variable: &Variable, path: &Path, holder: &Holder, inherited: bool) {
        let (emitter, retain) = (self.emitter, variable.retain.unwrap_or(inherited));
        let ty = &emitter.program.types[emitter.resolved(variable.ty)];
        let kind = match (&variable.storage, holder) {
            _ if is_unlisted(variable) => return,
            (Storage::Reference, _) => return,
            (Storage::External(_), _) => "EXT",
            (Storage::Located(address), Holder::Located) => match address.area {
                Area::Input => "IN",
                Area::Output => "OUT",
                Area::Memory => "MEM",
            },
            _ => "VAR",
        };
        match &ty.kind {
            TypeKind::Instance(pou) => {
                self.row("FB", path, [&emitter.names.pous[pou.index()], ""], retain);
                if kind != "EXT" {
                    self.members(*pou, path, retain);
                }
            }
            TypeKind::Struct { fields, .. } if is_step(ty) => {
                for field in fields {
                    let types = [emitter.stored_as(field.ty), emitter.type_name(field.ty)];
                    self.row(kind, &path.then(&field.name, &upper(&field.name)), types, retain);
                }
            }
            TypeKind::Struct { .. } | TypeKind::Array { .. } => {}
            _ => {
                self.row(kind, path, [emitter.stored_as(variable.ty), emitter.type_name(variable.ty)], retain)
            }
        }
    }

    fn members(&mut self, pou: PouId, path: &Path, retain: bool) {
        for (index, member) in (0..).zip(&self.emitter.program.pous[pou].members) {
            let site = self.emitter.member_cell(String::new(), pou, index);
            let name = member.debug_name.as_ref().filter(|_| member.hidden).unwrap_or(&member.name);
            self.variable(member, &path.then(name, &site.cell()), &site.holder, retain);
        }
    }
}
