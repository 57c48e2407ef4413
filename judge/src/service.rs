//! What the judge needs from the solver, wherever that runs.

use std::io::{self, Read};

use perfectplay_solver::problem::Subtasks;
use perfectplay_solver::text::InputError;
use perfectplay_solver::{Analysis, Answer, Game, Position, Reader, Refusal};

use crate::{File, JudgeError};

/// A way to the solver.
pub trait Service {
    /// Solves `inputs`, and tells `visit` of each step in their order.
    fn solve(
        &self,
        inputs: Vec<File>,
        visit: &mut dyn FnMut(Step) -> io::Result<()>,
    ) -> Result<(), JudgeError>;

    /// Values every move of one position.
    fn analyze(&self, position: &Position) -> Result<Analysis, Refusal>;

    /// The game that the user has named, if any.
    fn game(&self) -> Option<Game>;

    /// Reads positions as [`Service::solve`] does.
    fn reader<'a>(&self, source: &'a mut dyn Read) -> Reader<&'a mut dyn Read>;

    /// Whether the user has asked to stop.
    fn is_interrupted(&self) -> bool;
}

/// Progress through a list of inputs.
#[derive(Debug)]
pub enum Step {
    /// The next position of the current input.
    Row(Row),
    /// The current input has no more positions.
    EndOfFile,
    /// The next step is not ready, so buffered output should go out.
    Pause,
}

/// What became of one position.
#[derive(Debug)]
pub struct Row {
    /// The file's game, unless the file is too broken to tell.
    pub game: Option<Game>,
    /// The subtasks that the position fits, and its answer.
    pub outcome: Result<(Subtasks, Answer), InputError>,
}
