//! The contests' text formats, read as forgivingly as is safe.

mod columns;
mod display;
mod error;
mod number;
mod plain;
mod record;
mod records;
mod tokens;

use std::io::{self, Write};

pub use self::columns::write_table;
pub(crate) use self::display::counted;
pub use self::display::{printable, quoted, shorten};
pub use self::error::{InputError, InputErrorCode, Location};
pub(crate) use self::number::Allowed;
pub(crate) use self::records::{List, Records, shortfall};
pub use self::tokens::{Dialect, Token, Tokens};
use crate::Position;

/// Writes the lines of one position. A pile-pairs file also needs its count of games on top.
pub fn write_position(out: &mut impl Write, position: &Position) -> io::Result<()> {
    match position {
        Position::DoubleMove(position) => {
            writeln!(out, "{} {}", position.stones(), position.announcements().len())?;
            position.announcements().iter().try_for_each(|[a, b]| writeln!(out, "{a} {b}"))
        }
        Position::PilePairs(position) => {
            writeln!(out, "{}", position.pairs().len())?;
            position.pairs().iter().try_for_each(|[a, b]| writeln!(out, "{a} {b}"))
        }
    }
}
