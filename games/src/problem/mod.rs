//! What the judge needs to know of a game: its format, its contest's limits and subtasks, its
//! tests, and how to explain it.

#[path = "../../../problem/src/analysis/detail.rs"]
mod detail;
#[path = "../../../problem/src/drawing.rs"]
mod drawing;
#[path = "../built_in/input.rs"]
mod input;
#[path = "../../../problem/src/analysis/columns.rs"]
mod move_row;
#[path = "../built_in/quantity.rs"]
mod quantity;
#[path = "../../../problem/src/samples.rs"]
mod samples;
#[path = "../../../problem/src/shrinking.rs"]
pub(crate) mod shrinking;
#[path = "../../../problem/src/subtasks.rs"]
mod subtasks;

use std::io::{self, Read, Write};

use serde::Serialize;

pub use self::detail::Detail;
pub use self::drawing::{DrawnFile, DrawnSet};
pub(crate) use self::drawing::{DrawnTest, Rng, add_distinct};
pub(crate) use self::input::{Input, Opening};
pub use self::move_row::{AnyMoveRow, MoveRow};
pub use self::quantity::Quantity;
pub use self::samples::{LEVELS, Sample, Samples};
pub(crate) use self::samples::{SMALL_LEVEL, Sampler, size_at};
pub use self::subtasks::{Subtask, Subtasks};
use crate::Refusal;
use crate::text::{InputError, Location};
use crate::value_table::{TableRequest, ValueTable, Watch};

/// A built-in game as a contest problem.
pub(crate) trait Problem {
    type Position;
    type Analysis;

    /// How to tell its files from those of other games; nothing if it needs `--game`.
    fn opening(&self) -> Option<Opening>;

    /// The next position with the place where it starts, or nothing at the end of the file. A
    /// position that is refused is still read to its end, so that the next one can be found.
    fn read(
        &self,
        input: &mut Input<impl Read>,
    ) -> Result<Option<(Location, Self::Position)>, InputError>;

    /// Writes one position in the contest's exact format.
    fn write(&self, out: &mut impl Write, position: &Self::Position) -> io::Result<()>;

    /// How many positions a test may hold, if it starts with their count; otherwise it holds one.
    fn most_cases(&self) -> Option<u64>;

    /// The extreme values in `position` of everything that the contest bounds.
    fn quantities(&self, position: &Self::Position) -> Vec<Quantity>;

    fn subtasks(&self) -> Vec<Subtask>;

    /// The subtasks that `position` fits.
    fn subtasks_of(&self, position: &Self::Position) -> Subtasks;

    /// Draws a test set. `analyze` asks the solver, for tests that are steered to an answer.
    fn draw_tests(
        &self,
        rng: &mut Rng,
        analyze: &dyn Fn(Self::Position) -> Result<Self::Analysis, Refusal>,
    ) -> Result<Vec<DrawnTest<Self::Position>>, Refusal>;

    /// What draws and shrinks inputs for a stress test.
    fn sampler(
        &self,
        analyze: &dyn Fn(Self::Position) -> Result<Self::Analysis, Refusal>,
    ) -> Result<Box<dyn Sampler<Position = Self::Position>>, Refusal>;

    /// The usual mistake that would turn the line `expected` into `found`, if there is one.
    fn likely_cause(&self, expected: &str, found: &str) -> Option<String>;

    /// Whether `line` has the form of an answer to `position`, which takes no solving to tell.
    fn may_be_answer(&self, position: &Self::Position, line: &str) -> bool;

    /// One line that shows a best move.
    fn evidence(&self, analysis: &Self::Analysis) -> String;

    /// The same for a position that is too large to analyse, if a theorem names a best move.
    fn evidence_without_analysis(&self, position: &Self::Position) -> Option<String>;

    /// Writes a few lines on why the answer is what it is.
    fn justify(&self, out: &mut impl Write, analysis: &Self::Analysis) -> io::Result<()> {
        writeln!(out, "{}", self.evidence(analysis))
    }

    /// Writes the analysis for a person to read.
    fn explain(
        &self,
        out: &mut impl Write,
        analysis: &Self::Analysis,
        detail: Detail,
    ) -> io::Result<()>;

    /// The fields of the analysis in JSON.
    fn details(&self, analysis: &Self::Analysis) -> impl Serialize;

    /// A row for each move that is worth listing, or a row of just the position if there is none.
    fn move_rows(&self, analysis: &Self::Analysis) -> Vec<MoveRow>;

    /// The values of all small states, or a refusal if a state is not one or two integers.
    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal>;
}
