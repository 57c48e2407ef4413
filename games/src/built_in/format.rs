//! The text of a built-in game's inputs.

use std::io::{self, Write};

use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::{GameId, Position, Subtasks};

use super::{BuiltInInput, Quantity};

/// How a built-in game's positions are read, written and bounded.
pub(crate) trait Format: 'static {
    const GAME: GameId;
    /// How many numbers each of the first lines has.
    const OPENING: &[usize];
    /// How many positions a test may hold, if it starts with their count. Otherwise it holds one.
    const MOST_CASES: Option<u64>;

    type Position: Clone + Into<Position>;

    /// The next position, unless the input has ended. One that is refused is still read to its end,
    /// so that the next can be found.
    fn read(lines: &mut BuiltInInput) -> Result<Option<(Location, Self::Position)>, InputError>;

    /// Writes one position in the contest's exact format.
    fn write(out: &mut dyn Write, position: &Self::Position) -> io::Result<()>;

    /// The extreme values in `position` of everything that the contest bounds.
    fn quantities(position: &Self::Position) -> Vec<Quantity>;

    fn subtasks_of(position: &Self::Position) -> Subtasks;
}
