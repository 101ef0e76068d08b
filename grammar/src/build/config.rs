//! Configurations, resources, tasks and program instances.

use super::variables::Content;
use super::{Builder, Entry, Variables};
use crate::ast::*;
use crate::codes;
use crate::lex::Token;

/// What stands in a configuration or a resource.
pub enum Setting {
    Variables(Box<Variables>),
    Resource(Box<Resource>),
    Task(Box<Task>),
    Program(Box<ProgramInstance>),
    Nothing,
}

pub enum Connection {
    Value(Box<Arg>),
    Task(Box<(Ident, Ident)>),
}

fn empty_resource(name: Option<Ident>) -> Resource {
    Resource { name, globals: Vec::new(), tasks: Vec::new(), programs: Vec::new() }
}

impl Builder<'_> {
    pub fn configuration(&mut self, name: Ident, settings: Vec<Setting>) -> Entry {
        let (mut resources, mut overrides, mut own) = (Vec::new(), Vec::new(), empty_resource(None));
        for setting in settings {
            match setting {
                Setting::Resource(resource) => resources.push(*resource),
                Setting::Variables(variables) => match *variables {
                    Variables { content: Content::Overrides(more), .. } => overrides.extend(more),
                    variables => self.add_resource_globals(&mut own, variables),
                },
                other => self.add_setting(&mut own, other),
            }
        }
        let globals = std::mem::take(&mut own.globals);
        if !own.tasks.is_empty() || !own.programs.is_empty() {
            resources.insert(0, own);
        }
        Entry::Items(vec![Item::Configuration(Configuration { name, globals, resources, overrides })])
    }

    pub fn resource(&mut self, name: Ident, settings: Vec<Setting>) -> Setting {
        let mut resource = empty_resource(Some(name));
        settings.into_iter().for_each(|setting| self.add_setting(&mut resource, setting));
        Setting::Resource(Box::new(resource))
    }

    fn add_setting(&mut self, resource: &mut Resource, setting: Setting) {
        match setting {
            Setting::Variables(variables) => self.add_resource_globals(resource, *variables),
            Setting::Task(task) => resource.tasks.push(*task),
            Setting::Program(program) => resource.programs.push(*program),
            // The stream closes one resource before it opens another.
            Setting::Resource(_) | Setting::Nothing => {}
        }
    }

    fn add_resource_globals(&mut self, resource: &mut Resource, variables: Variables) {
        let span = variables.span;
        match self.var_block(variables) {
            Some(block) if block.section == Section::Global => resource.globals.push(block),
            Some(_) => {
                self.misplaced(span, "a configuration or a resource declares its variables with VAR_GLOBAL")
            }
            None => {}
        }
    }

    pub fn task(&mut self, name: Ident, args: Vec<Arg>) -> Setting {
        let mut task = Task { name, interval: None, single: None, priority: None };
        for arg in args {
            let Arg::Input { name, value: value @ Some(_) } = arg else {
                self.misplaced(task.name.span, "a task's settings are written as `INTERVAL := T#10ms`");
                continue;
            };
            let mut slots = [
                ("INTERVAL", &mut task.interval),
                ("SINGLE", &mut task.single),
                ("PRIORITY", &mut task.priority),
            ];
            match slots.iter_mut().find(|(word, _)| name.name.is(word)) {
                Some((_, slot @ None)) => **slot = value,
                Some((word, _)) => self.misplaced(name.span, format!("this task's {word} is already given")),
                None => {
                    let message = format!("expected INTERVAL, SINGLE or PRIORITY, found `{}`", name.name);
                    let error = codes::UNEXPECTED.at(name.span, message);
                    self.report.add(error.suggest(name.name.as_str(), slots.map(|(word, _)| word)));
                }
            }
        }
        Setting::Task(Box::new(task))
    }

    pub fn instance(
        &mut self,
        qualifier: Option<Token>,
        name: Ident,
        task: Option<Ident>,
        ty: Path,
        list: Vec<Connection>,
    ) -> Setting {
        if let Some(constant) = qualifier.filter(|&word| self.upper_case(word) == "CONSTANT") {
            self.misplaced(self.span(constant), "a program instance is RETAIN or NON_RETAIN, never CONSTANT");
        }
        let retain = qualifier.map(|word| self.upper_case(word) == "RETAIN");
        let mut program =
            ProgramInstance { name, ty, task, retain, connections: Vec::new(), block_tasks: Vec::new() };
        for connection in list {
            match connection {
                Connection::Value(arg) => program.connections.push(*arg),
                Connection::Task(pair) => program.block_tasks.push(*pair),
            }
        }
        Setting::Program(Box::new(program))
    }

    /// A path of VAR_ACCESS, which is read-only unless it says otherwise.
    pub fn access(&mut self, name: Ident, direction: Option<Ident>) {
        self.report.add(match direction.filter(|word| !word.name.is("READ_ONLY")) {
            None => codes::ACCESS_IGNORED.at(name.span, format!("the access path `{}` has no effect", name.name)),
            Some(word) if word.name.is("READ_WRITE") => codes::UNSUPPORTED
                .at(word.span, "a READ_WRITE path of VAR_ACCESS is not supported")
                .help("it lets the variable be written from outside at any time; declare the variable as an input instead"),
            Some(word) => codes::UNEXPECTED.at(word.span, format!("expected READ_ONLY or READ_WRITE, found `{}`", word.name)),
        });
    }
}
