//! What a stage of parsing finds beside its result: diagnostics, and signs of the CODESYS dialect.

use crate::lex::Token;
use crate::limits::MAX_ERRORS;
use crate::{Diagnostic, Fragment, Span};

pub struct Report<'a> {
    pub source: Fragment<'a>,
    pub diagnostics: Vec<Diagnostic>,
    pub codesys_only: Option<(Span, &'static str)>,
    /// The rest of the text was not read, so nothing is known to be missing from it.
    pub cut_short: bool,
    errors: usize,
}

impl<'a> Report<'a> {
    pub fn new(source: Fragment<'a>) -> Self {
        Self { source, diagnostics: Vec::new(), codesys_only: None, cut_short: false, errors: 0 }
    }

    pub fn text(&self, token: Token) -> &'a str {
        &self.source.text[token.range()]
    }

    pub fn span(&self, token: Token) -> Span {
        self.source.span(token.range())
    }

    /// Keeps a diagnostic, unless there are already more of its severity than anyone would read.
    pub fn add(&mut self, diagnostic: Diagnostic) {
        let kept = if diagnostic.is_error() { self.errors } else { self.diagnostics.len() - self.errors };
        if kept <= MAX_ERRORS {
            self.errors += usize::from(diagnostic.is_error());
            self.diagnostics.push(diagnostic);
        }
    }

    pub fn has_errors(&self) -> bool {
        self.errors > 0
    }

    /// Reports an error past which the text is not read.
    pub fn stop(&mut self, diagnostic: Diagnostic) {
        self.add(diagnostic);
        self.cut_short = true;
    }

    /// Notes a construct that only CODESYS has.
    pub fn codesys(&mut self, span: Span, construct: &'static str) {
        if self.codesys_only.is_none_or(|(first, _)| span.start < first.start) {
            self.codesys_only = Some((span, construct));
        }
    }

    pub fn absorb(&mut self, other: Report) {
        self.diagnostics.extend(other.diagnostics);
        self.errors += other.errors;
        self.cut_short |= other.cut_short;
        if let Some((span, construct)) = other.codesys_only {
            self.codesys(span, construct);
        }
    }
}
