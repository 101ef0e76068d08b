//! The untyped syntax tree. Every language and file format is read into it.

mod body;
mod decl;
mod expr;
mod name;

pub use body::*;
pub use decl::*;
pub use expr::*;
pub use name::*;
