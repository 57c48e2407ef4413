//! What the judge needs from the solver, wherever that runs.

use std::ops::ControlFlow;

use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::{Analysis, Answer, GameId, Limits, Method, Position, Refusal, Subtasks};
use perfectplay_search::Cancel;

use crate::JudgeError;

/// Answers questions about positions in memory. It keeps its connection from one call to the next.
pub trait Oracle {
    /// One outcome for each position, in order.
    fn solve(&self, positions: &[Position]) -> Result<Vec<Result<Answer, Refusal>>, JudgeError>;

    /// Solves more positions than memory holds. `produce` puts them in a queue, perhaps from
    /// another thread, and `consume` gets them back in the same order until it breaks off.
    fn solve_stream(
        &self,
        produce: Producer,
        consume: &mut dyn FnMut(StreamItem) -> ControlFlow<()>,
    ) -> Result<(), JudgeError>;

    /// Starts to value every move of one position. Analyses that are started together share their
    /// round trips to a server.
    fn start_analysis(&self, position: &Position) -> PendingAnalysis<'_>;

    /// Values every move of one position.
    fn analyze(&self, position: &Position) -> Result<Analysis, Refusal> {
        self.start_analysis(position)()
    }

    /// The largest positions that it takes.
    fn limits(&self) -> Limits;

    /// How it solves, on which its reach also depends.
    fn method(&self) -> Method;

    /// Whether the user has asked to stop.
    fn is_interrupted(&self) -> bool;

    /// A flag that is set when the user does, for work on other threads.
    fn interruption(&self) -> Cancel;
}

/// Waits for an analysis that has been started.
pub type PendingAnalysis<'a> = Box<dyn FnOnce() -> Result<Analysis, Refusal> + 'a>;

/// How many analyses to have pending at once. Each keeps its position and up to 2 MB of reply.
pub const ANALYSES_AHEAD: usize = 32;

/// Fills the queue of [`Oracle::solve_stream`].
pub type Producer = Box<dyn FnOnce(&mut dyn Queue) + Send>;

/// The way in to [`Oracle::solve_stream`].
pub trait Queue {
    /// Adds a position. Its tag comes back with its outcome.
    fn send(&mut self, tag: Tag, position: Position);

    /// Adds a tag with no position, which comes back in its place in the order.
    fn note(&mut self, tag: Tag);

    /// Starts on what has been added, without waiting for a full batch.
    fn flush(&mut self);

    /// Waits until more may be added. It is false once the consumer has left.
    fn has_room(&mut self) -> bool;
}

/// What comes out of [`Oracle::solve_stream`].
pub enum StreamItem {
    /// A tag, with the outcome of its position if it had one.
    Tagged(Tag, Option<Result<Answer, Refusal>>),
    /// The next item is not ready yet.
    Pause,
}

/// What the judge needs to remember about an item of a stream. An oracle only hands it back.
pub enum Tag {
    /// A position: where it starts, its game, and the subtasks that it fits.
    Position(Location, GameId, Subtasks),
    /// A position that could not be read, with its file's game if that is known.
    Error(Option<GameId>, Box<InputError>),
    /// The file has no more positions.
    EndOfFile,
}
