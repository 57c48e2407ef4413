//! What a search needs to know of a game.

use std::ops::Range;

use crate::{Fuel, NoShape, Parts, Point, Shape, Stop};

/// How a game is won.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Play {
    /// Who cannot move loses.
    Normal,
    /// Who cannot move wins.
    Misere,
    /// Each player wants the most points, less the other's.
    Scoring,
}

/// What is wanted of a position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ask {
    /// 1 if the player to move wins, and otherwise 0.
    Wins,
    /// Its Grundy value.
    Grundy,
    /// The mover's points less the other's.
    Score,
}

/// One move.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Move {
    /// What the mover gains in scoring play.
    pub points: i64,
    /// The position that it leads to. In scoring play that is one state, or none if the game ends.
    pub parts: Parts,
}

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

    /// How it is won.
    fn play(&self) -> Play;

    /// Counts the steps of the game, and those of the search.
    fn fuel(&self) -> &Fuel;

    /// Starts a call for the state with this key.
    fn start_moves(&mut self, state: &[u8]) -> Result<(), Self::Error>;

    /// Goes on with the newest call, and writes its next move to `found`.
    fn next_move(&mut self, found: &mut Move) -> Result<NextMove, Self::Error>;

    /// The height of the stack. A call that has just given a move counts as one.
    fn call_count(&self) -> usize;

    /// Drops the calls at these heights.
    fn stop_calls(&mut self, calls: Range<usize>);

    /// Formulas for the moves of all states up to `largest`, found in about so many `steps`.
    fn shape(&mut self, _largest: Point, _steps: usize) -> Result<Result<Shape, NoShape>, Stop> {
        Ok(Err(NoShape::Unsupported))
    }

    /// Adds to an error the `path` of states that led to it, and what would lift a limit.
    fn explain(&self, error: Self::Error, _path: &Parts, _hint: Option<String>) -> Self::Error {
        error
    }
}
