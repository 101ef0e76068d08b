//! Names that nothing declares, and what stands in for them and for code that has errors.

mod missing;
mod reach;
mod stub;
mod stub_call;
mod told;
mod unread;

pub use missing::{Missing, Wanted, needs_missing, note_missing_type, note_stubbed, report_missing};
pub use reach::names_in_items;
pub use stub::{
    StubPath, Unknown, arbitrary, hand_over, initialise_stub, materialise, read_stub, split_inherited,
    store_stub, stub_type, unknown_name, unknown_pointee, unknown_type, wrap_in_stub,
};
pub use stub_call::call_stub;
pub use told::{tell_copied, tell_named, tell_number, tell_operand, tell_place, tell_text};
pub use unread::{
    Unread, call_as_unread, contained, contained_code, is_in_unread_file, is_unusable, note_lost_name,
    note_unread_file, replace_unread, report_unread, simple_statement, start_unread, unread_override,
    usable_type,
};
