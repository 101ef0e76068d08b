//! Types, initial values and declarations of variables.

use super::expr::operand;
use super::{Page, joined, optional, path};
use crate::Span;
use crate::ast::*;
use std::fmt::{Display, Formatter, Result, from_fn};

impl Display for TypeExpr {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match &self.kind {
            TypeKind::Named(name) => path(name).fmt(f),
            TypeKind::String { wide, length } => {
                f.write_str(if *wide { "WSTRING" } else { "STRING" })?;
                length.as_ref().map_or(Ok(()), |length| write!(f, "[{}]", operand(length)))
            }
            TypeKind::Subrange { base, low, high } => write!(f, "{} ({})", path(base), range(low, high)),
            TypeKind::Array { dims, element } => {
                let dims = dims.iter().map(|dim| {
                    from_fn(move |f| match dim {
                        Some((low, high)) => range(low, high).fmt(f),
                        None => f.write_str("*"),
                    })
                });
                write!(f, "ARRAY[{}] OF {element}", joined(dims, ", "))
            }
            TypeKind::Enum { base, members } => {
                let members = members.iter().map(|(name, value)| {
                    from_fn(move |f| write!(f, "{name}{}", optional(" := ", value.as_ref())))
                });
                write!(f, "({}){}", joined(members, ", "), optional(" ", base.as_ref()))
            }
            TypeKind::Struct { union, extends, fields } => {
                let mut page = Page::default();
                page.structure("", *union, extends.as_deref(), fields, "");
                f.write_str(page.text.trim_end())
            }
            TypeKind::Pointer(target) => write!(f, "POINTER TO {target}"),
            TypeKind::RefTo(target) => write!(f, "REF_TO {target}"),
            TypeKind::Reference(target) => write!(f, "REFERENCE TO {target}"),
            TypeKind::Constructed(block, args) => write!(f, "{block}({})", joined(args, ", ")),
            TypeKind::ConstructedEach(block, lists) => {
                let lists: Vec<_> = lists.iter().map(|args| format!("({})", joined(args, ", "))).collect();
                write!(f, "{block}[{}]", lists.join(", "))
            }
            TypeKind::Generic(block, values) => {
                let values: Vec<_> = values.iter().map(|value| format!("({value})")).collect();
                write!(f, "{}<{}>", path(block), values.join(", "))
            }
            TypeKind::Inferred => f.write_str("__AUTO"),
        }
    }
}

/// `1...x` would not read as a range to the global `x`.
pub(super) fn range(low: &Expr, high: &Expr) -> impl Display {
    let high = operand(high).to_string();
    format!("{}..{}{high}", operand(low), if high.starts_with('.') { " " } else { "" })
}

impl Display for Initializer {
    fn fmt(&self, f: &mut Formatter) -> Result {
        match self {
            Initializer::Expr(value) => operand(value).fmt(f),
            Initializer::Array(items, _) => write!(f, "[{}]", joined(items, ", ")),
            Initializer::Struct(fields, _) => {
                let fields =
                    fields.iter().map(|(name, value)| from_fn(move |f| write!(f, "{name} := {value}")));
                write!(f, "({})", joined(fields, ", "))
            }
        }
    }
}

impl Display for ArrayItem {
    fn fmt(&self, f: &mut Formatter) -> Result {
        let value = optional("", self.value.as_ref());
        match &self.repeat {
            Some(count @ Expr { kind: ExprKind::Binary(..) | ExprKind::Unary(..), .. }) => {
                write!(f, "({count})({value})")
            }
            Some(count) => write!(f, "{count}({value})"),
            None => value.fmt(f),
        }
    }
}

impl Page {
    pub(super) fn attributes(&mut self, attributes: &[Attribute]) {
        for Attribute { name, value } in attributes {
            // Quotes protect a pair of braces, even a doubled one.
            let is_quotable = value.as_ref().is_some_and(|value| {
                !value.contains('\'') && value.find('{').is_some_and(|open| !value[..open].contains('}'))
            }) && !name.as_str().contains(['\'', '{', '}']);
            let value = value.as_ref().map(|value| format!("'{value}'"));
            let text = format!("attribute '{name}'{}", optional(" := ", value));
            if is_quotable { self.line(format_args!("{{{text}}}")) } else { self.pragma(&text) }
        }
    }

    /// `subject : type := value;`, where a structure takes a line for each field.
    pub(super) fn declaration(
        &mut self,
        subject: impl Display,
        name: Span,
        spec: &TypeSpec,
        edge: Option<Edge>,
    ) {
        let edge = edge.map(|edge| if edge == Edge::Rising { "R_EDGE" } else { "F_EDGE" });
        let tail = format!("{}{};", optional(" := ", spec.init.as_ref()), optional(" ", edge));
        match &spec.ty.kind {
            TypeKind::Struct { union, extends, fields } => {
                self.near(spec.ty.span);
                self.structure(&format!("{subject} : "), *union, extends.as_deref(), fields, &tail);
            }
            _ => {
                self.at(name.to(spec.init.as_ref().map_or(spec.ty.span, |init| init.span())));
                self.line(format_args!("{subject} : {}{tail}", spec.ty));
            }
        }
    }

    fn structure(
        &mut self,
        lead: &str,
        union: bool,
        extends: Option<&[Ident]>,
        fields: &[VarDecl],
        tail: &str,
    ) {
        let keyword = if union { "UNION" } else { "STRUCT" };
        let head = format!("{lead}{keyword}{}", optional(" EXTENDS ", extends.map(path)));
        self.block(head, &format!("END_{keyword}{tail}"), |page| {
            fields.iter().for_each(|field| page.variable(field))
        });
    }

    fn variable(&mut self, var: &VarDecl) {
        self.near(var.name.span);
        self.attributes(&var.attributes);
        self.attributes(var.mark().as_slice());
        let subject = match var.name.name.as_str().starts_with('%') {
            true => format!("AT {}", var.name),
            false => format!("{}{}", var.name, optional(" AT ", var.address.as_ref())),
        };
        self.declaration(subject, var.name.span, &var.spec, var.edge);
    }

    pub(super) fn var_blocks(&mut self, blocks: &[VarBlock]) {
        for block in blocks {
            let keyword = match block.section {
                Section::Var => "VAR",
                Section::Input => "VAR_INPUT",
                Section::Output => "VAR_OUTPUT",
                Section::InOut => "VAR_IN_OUT",
                Section::Temp => "VAR_TEMP",
                Section::External => "VAR_EXTERNAL",
                Section::Global => "VAR_GLOBAL",
                Section::Stat => "VAR_STAT",
                Section::Inst => "VAR_INST",
            };
            let head = format!(
                "{keyword}{}{}",
                if block.constant { " CONSTANT" } else { "" },
                retention(block.retain)
            );
            block.vars.iter().take(1).for_each(|first| self.near(first.name.span));
            self.block(head, "END_VAR", |page| block.vars.iter().for_each(|var| page.variable(var)));
        }
    }
}

pub(super) fn retention(retain: Option<bool>) -> &'static str {
    match retain {
        Some(true) => " RETAIN",
        Some(false) => " NON_RETAIN",
        None => "",
    }
}
