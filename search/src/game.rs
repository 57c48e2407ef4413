//! What a search needs to know of a game.

use std::ops::Range;

use crate::{Fuel, Lister, Move, NoShape, Parts, Play, Point, Shape, Side, Stop};

/// The result of [`Game::next_move`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NextMove {
    /// There is another move.
    Found,
    /// The call has ended, and is off the stack.
    NoMore,
    /// A pause is due. Ask again after it.
    Paused,
}

/// Gives the moves of a state one at a time, since a search may need only the first of billions.
///
/// The calls that are under way form a stack, like the search's own. A state must give the same
/// moves in the same order each time.
pub trait Game {
    /// Why a state has no moves to give.
    type Error: From<Stop>;

    /// How it is played.
    fn play(&self) -> Play;

    /// Counts the steps of the game, and those of the search.
    fn fuel(&self) -> &Fuel;

    /// Starts a call for the moves of `side` in the state with this key.
    fn start_moves(&mut self, state: &[u8], side: Side) -> Result<(), Self::Error>;

    /// Goes on with the newest call, and writes its next move to `found`.
    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, Self::Error>;

    /// The height of the stack. A call that has just given a move counts as one.
    fn call_count(&self) -> usize;

    /// Drops the calls at these heights.
    fn stop_calls(&mut self, calls: Range<usize>);

    /// The same game, for the searches that take many moves at once.
    fn lister(&mut self) -> Option<&mut dyn Lister> {
        None
    }

    /// Formulas for the moves of all states up to `largest`, found in about so many `steps`.
    fn shape(&mut self, _largest: Point, _steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        Ok(Err(NoShape::Unsupported))
    }

    /// Adds to an error the `path` of states that led to it, and what would lift a limit.
    fn explain(&self, error: Self::Error, _path: &Parts, _hint: Option<String>) -> Self::Error {
        error
    }
}
