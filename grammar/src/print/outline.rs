//! The printed lines of each part of a program, with their places in the source. Two versions can be compared by these,
//! whatever their format, layout, comments and order of POUs.

use super::Page;
use crate::Span;
use crate::ast::Unit;
use std::fmt::Display;

/// A POU, method, action, step, transition, type, list of globals or configuration, without the parts inside it.
pub struct Part {
    /// Such as `Crane.Lower`, or `Crane.Up -> Down` for a transition.
    pub name: String,
    pub lines: Vec<Line>,
}

pub struct Line {
    pub text: String,
    /// How far it is indented.
    pub depth: usize,
    pub span: Span,
    /// The line was read from its span. Otherwise, like an `END_IF`, it only stands near there.
    pub is_read_there: bool,
}

pub fn outline(unit: &Unit) -> Vec<Part> {
    let mut page = Page { outline: Some(Outline::default()), ..Page::default() };
    page.part("", |page| page.items(&unit.items));
    page.outline.map(|it| it.done).unwrap_or_default()
}

#[derive(Default)]
pub(super) struct Outline {
    /// The parts around the next line, the innermost last.
    open: Vec<Part>,
    done: Vec<Part>,
    span: Span,
    is_read_there: bool,
}

impl Outline {
    pub fn push(&mut self, text: String, depth: usize) {
        let line =
            Line { text, depth, span: self.span, is_read_there: std::mem::take(&mut self.is_read_there) };
        if let Some(part) = self.open.last_mut() {
            part.lines.push(line);
        }
    }
}

impl Page {
    /// Says that the next line was read from a span.
    pub(super) fn at(&mut self, span: Span) {
        self.outline.iter_mut().for_each(|it| (it.span, it.is_read_there) = (span, true));
    }

    /// Says that the next lines stand near a span.
    pub(super) fn near(&mut self, span: Span) {
        self.outline.iter_mut().for_each(|it| (it.span, it.is_read_there) = (span, false));
    }

    pub(super) fn part(&mut self, name: impl Display, content: impl FnOnce(&mut Self)) {
        if let Some(Outline { open, .. }) = &mut self.outline {
            let outer = open.last().map(|it| it.name.as_str()).filter(|it| !it.is_empty());
            let name = outer.map_or_else(|| name.to_string(), |outer| format!("{outer}.{name}"));
            open.push(Part { name, lines: Vec::new() });
        }
        content(self);
        if let Some(Outline { open, done, .. }) = &mut self.outline {
            done.extend(open.pop());
        }
    }
}
