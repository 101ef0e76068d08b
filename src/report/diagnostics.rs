//! Diagnostics as text, drawn by codespan, and as JSON.

use super::Colours;
use super::excerpt::{Excerpt, head, printable};
use crate::source::{Location, Sources};
use crate::value::counted;
use codespan_reporting::diagnostic::{self as drawn, Label, LabelStyle};
use codespan_reporting::files::{Error, Files};
use codespan_reporting::term::{self, termcolor::Buffer};
use serde_json::{Value as Json, json};
use stc_grammar::{Diagnostic, Severity};
use std::cmp::Reverse;
use std::ops::Range;

/// A message may quote the user's text, which has no bound.
const MESSAGE_WIDTH: usize = 1000;

/// Draws up to `limit` diagnostics and counts the rest.
pub fn text(diagnostics: &[Diagnostic], sources: &Sources, limit: usize, colours: Colours) -> String {
    let mut text: String = gravest(diagnostics, limit).map(|it| draw(it, sources, colours)).collect();
    if diagnostics.len() > limit {
        let rest = counted((diagnostics.len() - limit) as u64, "more diagnostic");
        text += &format!("{rest} not shown; `--max-diagnostics all` shows every one\n");
    }
    text
}

pub fn json(diagnostics: &[Diagnostic], sources: &Sources, limit: usize) -> Json {
    let entry = |diagnostic: &Diagnostic| {
        json!({
            "code": diagnostic.code.id,
            "severity": format!("{:?}", diagnostic.code.severity()).to_lowercase(),
            "message": diagnostic.message,
            "location": diagnostic.span.map(|span| sources.locate(span)),
            "help": diagnostic.help,
        })
    };
    gravest(diagnostics, limit).map(entry).collect()
}

/// `file:line:column: message`, where there is room for no more.
pub fn one_line(diagnostic: &Diagnostic, sources: &Sources) -> String {
    let place = diagnostic.span.map(|span| format!("{}: ", sources.locate(span))).unwrap_or_default();
    head(&format!("{place}{}", diagnostic.message.replace('\n', " ")), MESSAGE_WIDTH)
}

/// In their own order, but no error gives way to a warning.
fn gravest(diagnostics: &[Diagnostic], limit: usize) -> impl Iterator<Item = &Diagnostic> {
    let mut kept: Vec<usize> = (0..diagnostics.len()).collect();
    kept.sort_by_key(|&index| Reverse(diagnostics[index].code.severity()));
    kept.truncate(limit);
    kept.sort_unstable();
    kept.into_iter().map(|index| &diagnostics[index])
}

fn draw(diagnostic: &Diagnostic, sources: &Sources, colours: Colours) -> String {
    let primary = diagnostic.span.map(|span| (span, LabelStyle::Primary, ""));
    let related = diagnostic.related.iter().map(|(span, text)| (*span, LabelStyle::Secondary, text.as_str()));
    let mut lines = Lines(Vec::new());
    let mut labels = Vec::new();
    for (span, style, message) in primary.into_iter().chain(related) {
        let (location, excerpt) = (sources.locate(span), Excerpt::of(sources, span));
        let message = match &location.element {
            Some(element) if message.is_empty() => format!("in {element}"),
            Some(element) => format!("{message}, in {element}"),
            None => message.to_owned(),
        };
        let marked = excerpt.before.len()..excerpt.before.len() + excerpt.marked.len();
        let line = lines.add(location, excerpt.before + &excerpt.marked + &excerpt.after);
        labels.push(Label::new(style, line, marked).with_message(head(&message, MESSAGE_WIDTH)));
    }
    let severity = match diagnostic.code.severity() {
        Severity::Error => drawn::Severity::Error,
        Severity::Warning => drawn::Severity::Warning,
        Severity::Note => drawn::Severity::Note,
    };
    let drawn = drawn::Diagnostic::new(severity)
        .with_code(diagnostic.code.id)
        .with_message(head(&diagnostic.message, MESSAGE_WIDTH))
        .with_labels(labels)
        .with_notes(diagnostic.help.iter().map(|help| head(help, MESSAGE_WIDTH)).collect());
    let mut buffer = if colours == Colours::On { Buffer::ansi() } else { Buffer::no_color() };
    match term::emit_to_write_style(&mut buffer, &term::Config::default(), &lines, &drawn) {
        Ok(()) => String::from_utf8_lossy(buffer.as_slice()).into_owned(),
        Err(_) => one_line(diagnostic, sources) + "\n",
    }
}

/// What codespan sees as files: single lines, already cut to width, that know where they came from.
struct Lines(Vec<(Location, String)>);

impl Lines {
    fn add(&mut self, location: Location, text: String) -> usize {
        let is_same = |(other, shown): &(Location, String)| {
            (other.span.file, other.line, shown) == (location.span.file, location.line, &text)
        };
        self.0.iter().position(is_same).unwrap_or_else(|| {
            self.0.push((location, text));
            self.0.len() - 1
        })
    }
}

impl<'a> Files<'a> for Lines {
    type FileId = usize;
    type Name = std::borrow::Cow<'a, str>;
    type Source = &'a str;

    fn name(&'a self, id: usize) -> Result<Self::Name, Error> {
        Ok(printable(&self.0[id].0.file))
    }

    fn source(&'a self, id: usize) -> Result<&'a str, Error> {
        Ok(&self.0[id].1)
    }

    fn line_index(&'a self, _: usize, _: usize) -> Result<usize, Error> {
        Ok(0)
    }

    fn line_number(&'a self, id: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].0.line)
    }

    fn column_number(&'a self, id: usize, _: usize, _: usize) -> Result<usize, Error> {
        Ok(self.0[id].0.column)
    }

    fn line_range(&'a self, id: usize, index: usize) -> Result<Range<usize>, Error> {
        if index == 0 { Ok(0..self.0[id].1.len()) } else { Err(Error::LineTooLarge { given: index, max: 0 }) }
    }
}
