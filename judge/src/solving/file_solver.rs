//! Solves input files, as rows in their order.

use std::io::Read;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use perfectplay_games::built_in_problem;
use perfectplay_problem::text::InputError;
use perfectplay_problem::{Answer, GameId, Limits, Method, Outputs, Problem, Reader, Subtasks};

use super::feed::{Feed, ReadSettings};
use crate::progress::{RowCounts, Stage};
use crate::{File, JudgeError, Oracle, Progress, Queue, StreamItem, Tag};

/// The reading thread writes the other counts, so sharing this one with it on every row is slow.
const ROWS_PER_COUNT: u64 = 1_024;

/// Reads input files, and has an oracle solve their positions.
#[derive(Clone, Copy)]
pub struct FileSolver<'a> {
    /// Who answers.
    pub oracle: &'a dyn Oracle,
    /// The game that the user has named, if any.
    pub problem: Option<&'a Arc<dyn Problem>>,
    /// Where the work so far is counted.
    pub progress: &'a Progress,
    /// Whether rows tell their subtasks. A fault in `SUBTASKS` should not cost a plain answer.
    pub finds_subtasks: bool,
}

/// One step through a list of inputs.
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
    pub game: Option<GameId>,
    /// The subtasks that the position fits, if they were asked for, and its answer.
    pub outcome: Result<(Subtasks, Answer), InputError>,
}

impl FileSolver<'_> {
    fn reading(&self) -> ReadSettings {
        ReadSettings {
            problem: self.problem.cloned(),
            finds_subtasks: self.finds_subtasks,
            limits: self.oracle.limits(),
            method: self.oracle.method(),
        }
    }

    /// The problem of a file that was found to be of `game`.
    pub(crate) fn problem_of(&self, game: GameId) -> Arc<dyn Problem> {
        self.problem
            .cloned()
            .or_else(|| built_in_problem(game))
            .expect("only built-in games are guessed")
    }

    /// How the outputs of its problem are judged.
    pub(crate) fn outputs(&self) -> Outputs {
        self.problem.map_or(Outputs::One, |problem| problem.outputs())
    }

    /// Reads positions as [`FileSolver::solve`] does.
    pub fn reader<'r>(&self, source: impl Read + 'r) -> Box<dyn Reader + 'r> {
        self.reading().reader(source)
    }

    /// Solves `inputs`, and tells `visit` of each step in their order, until that fails.
    pub fn solve<E: From<JudgeError>>(
        &self,
        inputs: Vec<File>,
        mut visit: impl FnMut(Step) -> Result<(), E>,
    ) -> Result<(), E> {
        let (reading, counts) = (self.reading(), Arc::new(RowCounts::default()));
        let feed_counts = Arc::clone(&counts);
        let produce = move |queue: &mut dyn Queue| {
            Feed { queue: (queue as &mut dyn Queue).into(), reading, counts: &feed_counts }
                .run(&inputs);
        };
        let (mut rows, mut failure) = (0, None);
        let mut consume = |item: StreamItem| {
            let step = step_of(item);
            rows += u64::from(matches!(step, Step::Row(_)));
            if rows % ROWS_PER_COUNT == 0 || matches!(step, Step::Pause) {
                counts.done_rows.store(rows, Relaxed);
            }
            match visit(step) {
                Ok(()) => ControlFlow::Continue(()),
                Err(error) => {
                    failure = Some(error);
                    ControlFlow::Break(())
                }
            }
        };
        self.progress.set(Stage::Solving(Arc::clone(&counts)));
        let solved = self.oracle.solve_stream(Box::new(produce), &mut consume);
        self.progress.set(Stage::Idle);
        if let Some(error) = failure {
            return Err(error);
        }
        solved?;
        visit(Step::Pause)
    }
}

#[inline]
fn step_of(item: StreamItem) -> Step {
    match item {
        StreamItem::Tagged(Tag::Position(location, game, subtasks), outcome) => {
            let outcome = match outcome.expect("an oracle gives every position an outcome") {
                Ok(answer) => Ok((subtasks, answer)),
                Err(refusal) => Err(InputError::refused(location, &refusal)),
            };
            Step::Row(Row { game: Some(game), outcome })
        }
        StreamItem::Tagged(Tag::Error(game, error), _) => {
            Step::Row(Row { game, outcome: Err(*error) })
        }
        StreamItem::Tagged(Tag::EndOfFile, _) => Step::EndOfFile,
        StreamItem::Pause => Step::Pause,
    }
}

/// What reading a valid input shows.
pub(crate) struct Outline {
    pub(crate) game: GameId,
    pub(crate) subtasks: Subtasks,
}

impl Outline {
    pub(crate) fn of(mut reader: Box<dyn Reader + '_>) -> Result<Self, InputError> {
        let mut subtasks = Subtasks::ALL;
        while let Some(item) = reader.next() {
            let (location, _) = item?;
            subtasks = subtasks
                .and(reader.subtasks().map_err(|refusal| InputError::refused(location, &refusal))?);
        }
        Ok(Self { game: reader.game().expect("a file with no position has an error"), subtasks })
    }
}

/// The subtasks that a valid input fits.
pub(crate) fn subtasks_of(problem: &Arc<dyn Problem>, text: &[u8]) -> Subtasks {
    let reader = problem.reader(Box::new(text), Limits::NONE, Method::Direct);
    Outline::of(reader).map_or(Subtasks::NONE, |outline| outline.subtasks)
}
