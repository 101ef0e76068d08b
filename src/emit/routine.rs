//! A routine as a C function with MatIEC's convention: inputs by value, and the rest through pointers.

use super::initial::clear;
use super::locations::{fixed_address, pointer_name};
use super::names::{self, Scope};
use super::plant::Plant;
use super::reserved;
use super::site::{Holder, Site};
use super::stmt::Body;
use super::term::Frame;
use super::text::{Text, put};
use super::usage::Object;
use crate::ir::{Origin, RoutineId, RoutineKind, Storage, Variable};
use stc_grammar::ast::Section;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Passing {
    Value,
    /// Copied out through a pointer, which may be null.
    Out,
    /// Copied in and out through a pointer.
    InOut,
    Reference,
}

pub fn passing(parameter: &Variable) -> Passing {
    match parameter.section {
        _ if parameter.storage == Storage::Reference => Passing::Reference,
        Section::Output => Passing::Out,
        Section::InOut => Passing::InOut,
        _ => Passing::Value,
    }
}

pub struct Function<'a> {
    plant: &'a Plant<'a>,
    id: RoutineId,
    /// The name of each local.
    names: Vec<String>,
}

impl<'a> Function<'a> {
    pub fn new(plant: &'a Plant<'a>, id: RoutineId) -> Self {
        let (mut scope, own) = (Scope::default(), &plant.names.routines[id.index()]);
        let hides =
            |name: &str| (name != own && plant.names.file_scope.contains(name)) || reserved::is_type(name);
        let locals = &plant.program.routines[id].locals;
        Self {
            plant,
            id,
            names: locals.iter().map(|local| scope.claim(names::of_variable(local), hides)).collect(),
        }
    }

    fn locals(&self) -> impl Iterator<Item = (usize, &'a Variable)> + use<'a> {
        self.plant.program.routines[self.id].locals.iter().enumerate()
    }

    fn passing(&self, index: usize) -> Option<Passing> {
        let routine = &self.plant.program.routines[self.id];
        (index < routine.params).then(|| passing(&routine.locals[index]))
    }

    fn is_pointed_at(&self, index: usize) -> bool {
        self.plant.usage.pointed_at.contains(&Object::Local(self.id, index as u32))
    }

    /// The name of a parameter, which differs from its local's where that is a copy.
    fn parameter(&self, index: usize) -> String {
        let is_copied =
            matches!(self.passing(index), Some(Passing::Out | Passing::InOut)) || self.is_pointed_at(index);
        format!("{}{}", self.names[index], if is_copied { "_arg" } else { "" })
    }

    pub fn parameters(&self) -> impl Iterator<Item = String> {
        (0..self.plant.program.routines[self.id].params).map(|index| self.parameter(index))
    }

    /// The head of a function with this routine's parameters. `instance` is the type that `data__` points at.
    pub fn head(&self, name: &str, instance: Option<&str>) -> String {
        let (plant, routine) = (self.plant, &self.plant.program.routines[self.id]);
        let mut parameters: Vec<_> = instance.iter().map(|ty| format!("{ty} *data__")).collect();
        parameters.extend(routine.locals.iter().zip(self.parameters()).map(|(local, name)| {
            let star = if passing(local) == Passing::Value { "" } else { "*" };
            format!("{} {star}{name}", plant.type_name(local.ty))
        }));
        let result =
            routine.result.map_or("void", |result| plant.type_name(routine.locals[result as usize].ty));
        format!(
            "{result} {name}({})",
            if parameters.is_empty() { "void".into() } else { parameters.join(", ") }
        )
    }

    pub fn prototype(&self) -> String {
        let names = &self.plant.names;
        let owner = self.plant.program.routines[self.id].owner;
        self.head(
            &names.routines[self.id.index()],
            owner.map(|owner| names.structures[owner.index()].as_str()),
        )
    }

    fn site(&self, index: usize, local: &Variable) -> Site {
        let (plant, name) = (self.plant, &self.names[index]);
        match (&local.storage, fixed_address(local)) {
            (Storage::External(global), _) => plant.external(*global),
            (Storage::Reference, _) => plant.referent(name.clone(), local.ty),
            (_, Some(address)) => plant.view(&pointer_name(address), local.ty),
            _ if self.is_pointed_at(index) => {
                Site { shared: true, ..Site::new(Holder::Bare, format!("{name}.value"), local.ty) }
            }
            _ => Site::new(Holder::Bare, name, local.ty),
        }
    }

    /// `linkage` comes before the head.
    pub fn define(&self, out: &mut Text, linkage: &str) {
        let (plant, routine) = (self.plant, &self.plant.program.routines[self.id]);
        let Some(statements) = &routine.body else { return };
        let locals = self.locals().map(|(index, local)| self.site(index, local)).collect();
        let frame = Frame { plant, owner: routine.owner, locals };
        let is_written = routine.origin == Origin::User && routine.kind != RoutineKind::Generated;
        out.blank();
        if is_written {
            out.note(plant.position(routine.span));
        }
        out.open(format_args!("{linkage}{}", self.prototype()));
        let mut exit = self.declare_locals(out, &frame);
        match routine.result {
            Some(result) => exit.push(format!("return {};", frame.locals[result as usize].lvalue())),
            None => exit.push("return;".into()),
        }
        let outputs = self
            .locals()
            .filter(|(index, _)| matches!(self.passing(*index), Some(Passing::Out | Passing::InOut)));
        let outputs: Vec<_> =
            outputs.map(|(index, _)| (self.parameter(index), frame.locals[index].lvalue())).collect();
        Body::new(&frame, out, &exit, is_written).run(statements, outputs.is_empty());
        for (parameter, value) in outputs {
            put!(out, "if ({parameter}) *{parameter} = {value};");
        }
        exit.iter().filter(|line| *line != "return;").for_each(|line| out.line(line));
        out.close();
    }

    /// Gives the statements that must run on every way out.
    fn declare_locals(&self, out: &mut Text, frame: &Frame) -> Vec<String> {
        let mut objects = Vec::new();
        for (index, local) in self.locals() {
            if matches!(local.storage, Storage::External(_) | Storage::Reference)
                || fixed_address(local).is_some()
            {
                continue;
            }
            let site = &frame.locals[index];
            self.declare_local(out, index, site);
            if self.is_pointed_at(index) || self.plant.holds_pointed_at(local.ty) {
                objects.push(site);
            }
        }
        let exit = self.plant.register_locals(out, &objects);
        for (index, local) in self.locals() {
            if self.passing(index).is_none() && local.storage == Storage::Own {
                self.plant.start_instances(out, &frame.locals[index]);
            }
        }
        exit
    }

    fn declare_local(&self, out: &mut Text, index: usize, site: &Site) {
        let (plant, local) = (self.plant, &self.plant.program.routines[self.id].locals[index]);
        let (ty, name, is_boxed) = (plant.type_name(local.ty), &self.names[index], self.is_pointed_at(index));
        let value = match self.passing(index) {
            Some(Passing::Value) if !is_boxed => return,
            Some(Passing::Value) => Some(self.parameter(index)),
            Some(Passing::InOut) => Some(format!("*{}", self.parameter(index))),
            _ => plant.scalar_constant(local.ty, &local.init),
        };
        match (&value, is_boxed) {
            (Some(value), false) => return put!(out, "{ty} {name} = {value};"),
            (None, false) => put!(out, "{ty} {name};"),
            // The flags keep a pointer that runs off this variable from landing in the next.
            (_, true) => put!(out, "__DECLARE_VAR({ty},{name})"),
        }
        match value {
            Some(value) => site.store(out, &value),
            None => {
                if plant.pou_of(local.ty).is_some() {
                    clear(out, site);
                }
                plant.initialise(out, site, &local.init, "0");
            }
        }
    }
}
