//! What the built-in games share. Their inputs are lines of numbers, and their costs are known.

mod context;

mod format;
mod lines;
mod quantity;
mod reader;
mod samples;

pub(crate) use self::context::Context;

pub(crate) use self::format::Format;
pub(crate) use self::lines::BuiltInInput;
pub(crate) use self::quantity::Quantity;
pub(crate) use self::reader::{BuiltInReader, with_pointer_to_rules};
pub(crate) use self::samples::{BuiltInSamples, DrawnTest, Sampler, add_distinct, drawn_set};

/// The columns of an analysis in CSV. Each game fills those that apply to it.
pub(crate) const COLUMNS: &[&str] = &[
    "to_move",
    "stones",
    "kind",
    "tree_sizes",
    "announcements",
    "alice",
    "bob",
    "best",
    "first_player_wins",
    "xor",
    "pair",
    "pile",
    "take",
    "leaves",
    "error_code",
    "error_message",
    "error_line",
    "error_column",
];
