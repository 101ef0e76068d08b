//! What the project declares: names, types, variables, POUs and their routines. Each is resolved on first use.
//!
//! This is the code of [`super::Checker`]. It lowers an expression only for a bound or an initial value.

mod attributes;
mod collect;
mod generic;
mod inherit;
mod initial;
mod layout;
mod libraries;
mod outside_values;
pub mod packages;
mod pou;
mod recursion;
mod routine;
pub mod runtime;
mod scope;
mod source_names;
mod system;
mod type_decl;
mod types;
mod variable;
mod view;

pub use attributes::{Effect, set_by_controller, with_effect};
pub use collect::{Decl, DeclId, Entity, Surroundings, Syntax, attribute, dotted};
pub use initial::{COMPUTED_BIT, set_bit};
pub use outside_values::{choose_from_outside, chooses_from_outside};
pub use pou::{Enable, PouInfo};
pub use routine::RoutineInfo;
pub use scope::{CONFIGURATION, Declared, Enumeration, Names, PROJECT, Property, Scope, ScopeId, Symbol};
pub use source_names::without_own_prefix;
pub use system::is_hmi_type;
pub use type_decl::{Slot, TypeInfo};
pub use types::{
    BOOL, BYTE, Class, Clock, DINT, LINT, LREAL, REAL, Types, UDINT, bit_string, element_count, number,
};
pub use variable::{Home, Var, VarId, declarations, is_parameter, made, visible};
pub(super) use view::Declarations;
