//! POUs, global lists and configurations.

use super::expr::operand;
use super::types::retention;
use super::{Page, joined, optional, path};
use crate::ast::*;

fn paths(introduction: &str, paths: &[Path]) -> String {
    let list = (!paths.is_empty()).then(|| joined(paths.iter().map(|one| path(one)), ", "));
    optional(introduction, list).to_string()
}

fn is_accessor(pou: &Pou) -> bool {
    matches!(pou.kind, PouKind::Getter | PouKind::Setter)
}

fn head(keyword: &str, pou: &Pou) -> String {
    let modifiers: String =
        pou.modifiers.iter().map(|modifier| format!(" {modifier:?}").to_ascii_uppercase()).collect();
    let (extends, implements) = (paths(" EXTENDS ", &pou.extends), paths(" IMPLEMENTS ", &pou.implements));
    format!("{keyword}{modifiers} {}{}{extends}{implements}", pou.name, optional(" : ", pou.result.as_ref()))
}

/// Whether two accessors can stand under one PROPERTY.
fn share_head(first: &Pou, second: &Pou) -> bool {
    is_accessor(first)
        && is_accessor(second)
        && head("", first) == head("", second)
        && first
            .attributes
            .iter()
            .map(|a| (&a.name, &a.value))
            .eq(second.attributes.iter().map(|a| (&a.name, &a.value)))
}

impl Page {
    pub(super) fn items(&mut self, items: &[Item]) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.text.push('\n');
            }
            match item {
                Item::Type(decl) => self.part(&decl.name, |page| {
                    page.near(decl.name.span);
                    page.attributes(&decl.attributes);
                    page.block("TYPE", "END_TYPE", |page| {
                        page.declaration(&decl.name, decl.name.span, &decl.spec, None)
                    });
                }),
                Item::Pou(pou) => self.pous(std::slice::from_ref(pou)),
                Item::Globals(list) => self.part(optional("", list.name.as_ref()), |page| {
                    page.globals(list, matches!(items[..index], [.., Item::Globals(_)]))
                }),
                Item::Configuration(it) => self.part(&it.name, |page| page.configuration(it)),
                Item::Namespace(name, items) => {
                    self.block(format_args!("NAMESPACE {}", path(name)), "END_NAMESPACE", |page| {
                        page.items(items)
                    });
                }
                Item::Library(library) => {
                    let name = library.namespace();
                    self.block(format_args!("NAMESPACE {name}"), "END_NAMESPACE", |page| {
                        page.items(&library.items)
                    });
                    self.line(format_args!("USING {name};"));
                }
                Item::Reference(reference) => {
                    self.line(format_args!("// library {}", reference.namespace.name.as_str().escape_debug()))
                }
                Item::Unread(_) => self.line("// a file that is left out"),
                Item::Using(name) => self.line(format_args!("USING {};", path(name))),
                Item::Pragma(text, _) => self.pragma(text),
                Item::OutsideWrite(write) => self.pragma(&write.to_string()),
            }
        }
    }

    /// A list with no name needs an empty one to part it from the list before it.
    fn globals(&mut self, list: &GlobalList, follows_list: bool) {
        let first = list.blocks.iter().flat_map(|block| &block.vars).next();
        first.inspect(|first| self.near(first.name.span));
        if list.name.is_some() || follows_list {
            self.line(format_args!("{{attribute 'list' := '{}'}}", optional("", list.name.as_ref())));
        }
        self.attributes(&list.attributes);
        self.var_blocks(&list.blocks);
        if list.blocks.is_empty() {
            self.var_blocks(&[VarBlock::new(Section::Global, Vec::new())]);
        }
    }

    /// One POU or method, or the accessors of one property.
    fn pous(&mut self, pous: &[Pou]) {
        let pou = &pous[0];
        let keyword = match pou.kind {
            PouKind::Function => "FUNCTION",
            PouKind::FunctionBlock => "FUNCTION_BLOCK",
            PouKind::Program => "PROGRAM",
            PouKind::Interface => "INTERFACE",
            PouKind::Method => "METHOD",
            PouKind::Getter | PouKind::Setter => "PROPERTY",
        };
        self.part(&pou.name, |page| {
            page.near(pou.name.span);
            page.attributes(&pou.attributes);
            page.attributes(&pou.marks());
            page.block(head(keyword, pou), &format!("END_{keyword}"), |page| {
                for pou in pous {
                    match pou.kind {
                        PouKind::Getter => page.block("GET", "END_GET", |page| page.contents(pou)),
                        PouKind::Setter => page.block("SET", "END_SET", |page| page.contents(pou)),
                        _ => page.contents(pou),
                    }
                }
            });
        });
    }

    fn contents(&mut self, pou: &Pou) {
        pou.usings.iter().for_each(|name| self.line(format_args!("USING {};", path(name))));
        self.var_blocks(&pou.vars);
        if pou.kind != PouKind::Interface {
            self.body(&pou.body);
        }
        for action in &pou.actions {
            self.text.push('\n');
            self.part(&action.name, |page| {
                page.near(action.name.span);
                page.block(format_args!("ACTION {}:", action.name), "END_ACTION", |page| {
                    page.body(&action.body)
                });
            });
        }
        for members in pou.methods.chunk_by(share_head) {
            self.text.push('\n');
            self.pous(members);
        }
    }

    fn configuration(&mut self, configuration: &Configuration) {
        self.near(configuration.name.span);
        self.block(format_args!("CONFIGURATION {}", configuration.name), "END_CONFIGURATION", |page| {
            page.var_blocks(&configuration.globals);
            for resource in &configuration.resources {
                match &resource.name {
                    Some(name) => {
                        page.block(format_args!("RESOURCE {name} ON PLC"), "END_RESOURCE", |page| {
                            page.resource(resource)
                        })
                    }
                    None => page.resource(resource),
                }
            }
            if !configuration.overrides.is_empty() {
                page.block("VAR_CONFIG", "END_VAR", |page| {
                    for one in &configuration.overrides {
                        let subject =
                            format!("{}{}", path(&one.path), optional(" AT ", one.address.as_ref()));
                        page.declaration(
                            subject,
                            one.path.first().map_or(one.spec.ty.span, |it| it.span),
                            &one.spec,
                            None,
                        );
                    }
                });
            }
        });
    }

    fn resource(&mut self, resource: &Resource) {
        self.var_blocks(&resource.globals);
        for task in &resource.tasks {
            let settings =
                [("SINGLE", &task.single), ("INTERVAL", &task.interval), ("PRIORITY", &task.priority)];
            let settings = settings
                .iter()
                .filter_map(|(word, value)| Some(format!("{word} := {}", operand(value.as_ref()?))));
            self.at(task.name.span);
            self.line(format_args!("TASK {}({});", task.name, joined(settings, ", ")));
        }
        for program in &resource.programs {
            let tasks = program.block_tasks.iter().map(|(block, task)| format!("{block} WITH {task}"));
            let list: Vec<_> = program.connections.iter().map(Arg::to_string).chain(tasks).collect();
            let list = if list.is_empty() { String::new() } else { format!("({})", list.join(", ")) };
            let (retain, task) = (retention(program.retain), optional(" WITH ", program.task.as_ref()));
            self.at(program.name.span);
            self.line(format_args!("PROGRAM{retain} {}{task} : {}{list};", program.name, path(&program.ty)));
        }
    }
}
