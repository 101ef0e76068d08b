//! Errors, warnings and notes as data. Every stage reports with these; only the command line prints them.

use crate::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// A kind of diagnostic, with the text that `stc explain` shows.
#[derive(Debug, PartialEq, Eq)]
pub struct Code {
    /// `E`, `W` or `N`, for the severity, and four digits.
    pub id: &'static str,
    pub title: &'static str,
    pub explanation: &'static str,
}

/// Declares a stage's diagnostic codes as statics, and `ALL`, the list of them.
#[macro_export]
macro_rules! codes {
    ($($name:ident = $id:literal, $title:literal, $explanation:literal;)*) => {
        $(pub static $name: $crate::Code = $crate::Code { id: $id, title: $title, explanation: $explanation };)*
        pub static ALL: &[&$crate::Code] = &[$(&$name),*];
    };
}

impl Code {
    pub fn severity(&self) -> Severity {
        match self.id.as_bytes().first() {
            Some(b'W') => Severity::Warning,
            Some(b'N') => Severity::Note,
            _ => Severity::Error,
        }
    }

    /// A diagnostic of this kind at a place.
    pub fn at(&'static self, span: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic { span: Some(span), ..self.unplaced(message) }
    }

    /// A diagnostic of this kind about the project as a whole.
    pub fn unplaced(&'static self, message: impl Into<String>) -> Diagnostic {
        Diagnostic { code: self, message: message.into(), span: None, related: Vec::new(), help: Vec::new() }
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    pub code: &'static Code,
    pub message: String,
    pub span: Option<Span>,
    /// Other places that explain this one, such as the opening of an unclosed block.
    pub related: Vec<(Span, String)>,
    /// What to do about it.
    pub help: Vec<String>,
}

impl Diagnostic {
    pub fn related(mut self, span: Span, message: impl Into<String>) -> Self {
        self.related.push((span, message.into()));
        self
    }

    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help.push(help.into());
        self
    }

    /// Adds "did you mean", if one of the candidates is close to what was written.
    pub fn suggest<S: AsRef<str>>(self, written: &str, candidates: impl IntoIterator<Item = S>) -> Self {
        match closest(written, candidates) {
            Some(name) => self.help(format!("did you mean `{}`?", name.as_ref())),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.code.severity() == Severity::Error
    }
}

/// The candidate that is spelt most like what was written, if any is close.
pub(crate) fn closest<S: AsRef<str>>(written: &str, candidates: impl IntoIterator<Item = S>) -> Option<S> {
    // The distance costs the product of the two lengths.
    const LONGEST: usize = 100;
    if written.len() > LONGEST {
        return None;
    }
    let written = written.to_ascii_uppercase();
    let tolerance = written.len().div_ceil(4);
    candidates
        .into_iter()
        .filter(|name| name.as_ref().len().abs_diff(written.len()) <= tolerance)
        .map(|name| (strsim::osa_distance(&written, &name.as_ref().to_ascii_uppercase()), name))
        .filter(|(distance, _)| *distance <= tolerance && *distance < written.len())
        .min_by(|a, b| (a.0, a.1.as_ref()).cmp(&(b.0, b.1.as_ref())))
        .map(|(_, name)| name)
}
