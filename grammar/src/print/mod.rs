//! The tree as text. What is printed parses back to the same tree.

mod code;
mod decl;
mod expr;
mod literal;
mod outline;
mod types;

pub use outline::{Line, Part, outline};

use crate::ast::{Expr, Stmt, Unit};

pub fn unit(unit: &Unit) -> String {
    let mut page = Page::default();
    page.items(&unit.items);
    page.text
}

pub fn statements(stmts: &[Stmt]) -> String {
    let mut page = Page::default();
    page.statements(stmts);
    page.text
}

pub fn expr(expr: &Expr) -> String {
    expr.to_string()
}

/// Indented lines.
#[derive(Default)]
struct Page {
    text: String,
    depth: usize,
    /// If there is one, it gets the lines in place of the text.
    outline: Option<outline::Outline>,
}

impl Page {
    fn line(&mut self, text: impl std::fmt::Display) {
        if let Some(outline) = &mut self.outline {
            return outline.push(text.to_string(), self.depth);
        }
        self.text.extend(std::iter::repeat_n("  ", self.depth));
        self.text += &text.to_string();
        self.text.push('\n');
    }

    fn indented(&mut self, content: impl FnOnce(&mut Self)) {
        self.depth += 1;
        content(self);
        self.depth -= 1;
    }

    fn block(&mut self, head: impl std::fmt::Display, end: &str, content: impl FnOnce(&mut Self)) {
        self.line(head);
        self.indented(content);
        self.line(end);
    }

    /// Braces are doubled where single ones would end the pragma early.
    fn pragma(&mut self, text: &str) {
        let (open, close) = if text.contains(['{', '}']) { ("{{", "}}") } else { ("{", "}") };
        self.line(format_args!("{open}{text}{close}"));
    }
}

/// Shows each element, with a separator between them.
fn joined<T: std::fmt::Display>(
    elements: impl IntoIterator<Item = T> + Clone,
    separator: &str,
) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| {
        let mut elements = elements.clone().into_iter();
        elements.next().map_or(Ok(()), |first| write!(f, "{first}"))?;
        elements.try_for_each(|element| write!(f, "{separator}{element}"))
    })
}

/// Shows a value after its introduction, or nothing if there is no value.
fn optional<T: std::fmt::Display>(introduction: &str, value: Option<T>) -> impl std::fmt::Display {
    std::fmt::from_fn(move |f| value.as_ref().map_or(Ok(()), |value| write!(f, "{introduction}{value}")))
}

fn path(path: &[crate::ast::Ident]) -> impl std::fmt::Display {
    joined(path, ".")
}
