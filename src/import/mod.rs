//! Reads every source format into the syntax tree.

pub mod plcopen;
pub mod xml;

use crate::target::Target;
use stc_grammar::ast::Unit;

/// What some files declare, and what they say about the controller that they are meant for.
#[derive(Clone, Debug, Default)]
pub struct Loaded {
    pub unit: Unit,
    /// The target that `--target auto` picks, and why.
    pub evidence: Option<(Target, String)>,
    /// `%IW2` is at byte 2, as in TwinCAT, and not at byte 4.
    pub byte_addressed: bool,
}
