//! The syntax of IEC 61131-3 and of its CODESYS dialect: tokens, grammar and syntax tree.

pub mod ast;
mod diagnostic;
mod span;

pub use diagnostic::{Code, Diagnostic, Severity};
pub use span::{FileId, Fragment, Span};
