//! `POUS.h` and `POUS.c`.

use super::emitter::{Emitter, is_supplied};
use super::routine::Function;
use super::site::Site;
use super::support::{FAULTS_C, FAULTS_H, WARNINGS};
use super::text::{Text, put};
use crate::ir::{Origin, PouId, PouKind, RoutineId, RoutineKind};
use stc_grammar::ast::Name;

/// The prototypes and the definitions of some functions.
#[derive(Default)]
pub struct Code {
    pub header: Text,
    pub source: Text,
}

/// A function, or a POU with its routines.
struct Unit<'a> {
    name: &'a Name,
    origin: Origin,
    pou: Option<PouId>,
    routines: Vec<RoutineId>,
}

impl Emitter<'_> {
    /// `POUS.c`, `POUS.h`, and any files of single POUs, which `stem` names.
    pub fn pou_files(&self, stem: &mut dyn FnMut(&Name) -> String) -> Vec<(String, String)> {
        let mut all = Code { header: Text::default(), source: Text::file().sized_for(self.sources, 5) };
        let mut files = Vec::new();
        all.source.verbatim(WARNINGS);
        all.source.blank();
        all.source.verbatim(FAULTS_C);
        self.define_room(&mut all.source);
        for unit in self.units() {
            if self.options.file_per_pou && unit.origin == Origin::User {
                let (mut own, stem) = (Code { header: Text::file(), source: Text::file() }, stem(unit.name));
                self.define_unit(&mut own, &unit);
                put!(all.source, "#include \"{stem}.c\"");
                put!(all.header, "#include \"{stem}.h\"");
                files.extend([
                    (format!("{stem}.c"), own.source.finish()),
                    (format!("{stem}.h"), own.header.finish()),
                ]);
            } else {
                self.define_unit(&mut all, &unit);
            }
        }
        self.dispatchers(&mut all.header, &mut all.source);
        all.source.blank();
        all.source.line("#pragma GCC diagnostic pop");
        let header = self.pous_h(&all.header.finish());
        [("POUS.c".into(), all.source.finish()), ("POUS.h".into(), header)].into_iter().chain(files).collect()
    }

    fn units(&self) -> Vec<Unit<'_>> {
        let pous = self.pous().zip(&self.program.pous);
        let mut pous: Vec<_> = pous
            .map(|(id, pou)| Unit {
                name: &pou.name,
                origin: pou.origin,
                pou: Some(id),
                routines: Vec::new(),
            })
            .collect();
        let mut units = Vec::new();
        for (id, routine) in (0..).map(RoutineId).zip(&self.program.routines) {
            let origin =
                if routine.kind == RoutineKind::Generated { Origin::Runtime } else { routine.origin };
            match routine.owner {
                _ if self.usage.monitor_routines[id.index()] => {}
                Some(owner) => pous[owner.index()].routines.push(id),
                None => units.push(Unit { name: &routine.name, origin, pou: None, routines: vec![id] }),
            }
        }
        let glue = units
            .extract_if(.., |unit| self.program.routines[unit.routines[0]].kind == RoutineKind::Generated);
        let glue: Vec<_> = glue.collect();
        let is_interface =
            |unit: &Unit| unit.pou.is_some_and(|pou| self.program.pous[pou].kind == PouKind::Interface);
        units
            .into_iter()
            .chain(pous)
            .chain(glue)
            .filter(|unit| !is_supplied(unit.origin) && !is_interface(unit))
            .collect()
    }

    fn define_unit(&self, code: &mut Code, unit: &Unit) {
        if let Some(pou) = unit.pou {
            put!(code.header, "{};", self.init_head(pou));
            self.define_init(&mut code.source, pou, "");
            self.define_start(code, pou);
        }
        for &routine in &unit.routines {
            let function = Function::new(self, routine);
            put!(code.header, "{};", function.prototype());
            function.define(&mut code.source, "");
        }
    }

    fn init_head(&self, pou: PouId) -> String {
        format!(
            "void {}_init__({} *data__, BOOL retain)",
            self.names.pous[pou.index()],
            self.names.structures[pou.index()]
        )
    }

    /// `linkage` comes before the head.
    pub fn define_init(&self, out: &mut Text, pou: PouId, linkage: &str) {
        out.blank();
        out.open(format_args!("{linkage}{}", self.init_head(pou)));
        if let Some(base) = self.program.pous[pou].base {
            put!(out, "{}_init__(&data__->stc_base, retain);", self.names.pous[base.index()]);
        }
        self.record_pou(out, "data__->", pou);
        self.own_members(pou).for_each(|index| self.initialise_member(out, pou, index));
        out.close();
    }

    /// The function that runs the start routines of the instances inside one, and then its own.
    fn define_start(&self, code: &mut Code, pou: PouId) {
        if !self.started[pou.index()] {
            return;
        }
        let head = format!(
            "void stc_start_{}({} *data__)",
            self.names.pous[pou.index()],
            self.names.structures[pou.index()]
        );
        put!(code.header, "{head};");
        let out = &mut code.source;
        out.blank();
        out.open(head);
        out.line("if (stc_fault) return;");
        for index in self.held_members(pou) {
            self.start_instances(out, &self.member_cell("data__->".into(), pou, index));
        }
        if let Some(start) = self.program.pous[pou].start {
            let owner = &self.names.structures[self.program.routines[start].owner.unwrap_or(pou).index()];
            put!(out, "if (!stc_fault) {}(({owner} *)data__);", self.names.routines[start.index()]);
        }
        out.close();
    }

    pub fn start_instances(&self, out: &mut Text, site: &Site) {
        self.each_instance(out, site, &|pou| self.started[pou.index()], &|out, instance, pou| {
            put!(out, "stc_start_{}({});", self.names.pous[pou.index()], instance.address());
        });
    }

    fn pous_h(&self, prototypes: &str) -> String {
        let mut out = Text::file();
        out.verbatim("#ifndef __POUS_H\n#define __POUS_H\n\n");
        self.include_library(&mut out);
        out.blank();
        self.declare_types(&mut out);
        for (pointer, location) in &self.locations.all {
            put!(out, "__DECLARE_GLOBAL_LOCATION({},{pointer})", self.shape(location.ty));
        }
        self.globals().for_each(|id| put!(out, "extern {}", self.declaration(&self.global_cell(id))));
        if !self.namesakes.is_empty() {
            out.line("extern unsigned stc_resource; /* the one that is running */");
        }
        for part in [FAULTS_H, self.printer.helpers().replace("\n\n\n", "\n\n").trim_start(), prototypes] {
            out.blank();
            out.verbatim(part);
        }
        out.blank();
        out.line("#endif");
        out.finish()
    }
}
