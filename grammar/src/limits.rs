//! The sizes past which the parser refuses its input. They bound the depth of every tree that it
//! returns, so later stages may recurse.

/// Blocks inside one another, and brackets inside one another.
pub const MAX_NESTING: usize = 1_000;

/// Operators in one expression, not counting those in all but the longest of its brackets.
pub const MAX_OPERATORS: usize = 10_000;

/// Tokens in one text. A statement of four takes some 400 bytes on its way through the checker.
pub const MAX_TOKENS: usize = 5_000_000;

/// Characters in a name, which later stages repeat for every part of its variable.
pub const MAX_NAME: usize = 1_000;

/// Errors reported for one text.
pub const MAX_ERRORS: usize = 100;

/// Bytes in one text, since a span holds 32-bit offsets.
pub const MAX_TEXT: usize = u32::MAX as usize;
