//! A rules file for the judge: its inputs, subtasks and tests, and its analyses in words.

mod bounds;
mod cases;
mod details;
mod explanation;
mod generate;
mod input;
mod shrink;
mod subtasks;
mod tape;
mod transcript;

pub use self::bounds::Bounds;
pub(crate) use self::cases::Cases;
pub use self::details::RulesRow;
pub(crate) use self::details::{details, move_rows};
pub(crate) use self::explanation::{evidence, explain};
pub use self::transcript::{Layout, Rewritten};
