//! A game as a contest problem.

use std::fmt;
use std::io::{Read, Write};

use crate::text::{InputError, Location};
use crate::value_table::{TableRequest, ValueTable, Watch};
use crate::{
    Analysis, Bounds, DrawnSet, GameId, Limits, Method, Outputs, Position, Referee, Refusal, Rng,
    Samples, Strength, Subtask, Subtasks,
};

/// Asks a solver about a position, for tests that are steered to an answer.
pub type Analyze<'a> = &'a dyn Fn(Position) -> Result<Analysis, Refusal>;

/// All that the judge needs to know of a game. A rules file is one, and so is each built-in game.
pub trait Problem: fmt::Debug + Send + Sync {
    /// Its game.
    fn game(&self) -> GameId;

    /// What reports call it.
    fn name(&self) -> &str {
        self.game().name()
    }

    /// Reads one input. A value past `limits` is refused where it stands, before more is read.
    fn reader<'a>(
        &self,
        source: Box<dyn Read + 'a>,
        limits: Limits,
        method: Method,
    ) -> Box<dyn Reader + 'a>;

    /// The groups of tests that earn points.
    fn subtasks(&self) -> Vec<Subtask>;

    /// Draws a test set. `may_go_on` is asked between the steps that need no analysis.
    fn draw_tests<'a>(
        &'a self,
        rng: &mut Rng,
        analyze: Analyze,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<DrawnSet<'a>, Refusal>;

    /// How well tests with these `positions` tell its rules from their mutants, if it has any.
    fn strength(
        &self,
        _positions: &mut dyn Iterator<Item = Position>,
        _may_go_on: &dyn Fn() -> bool,
    ) -> Result<Option<Strength>, Refusal> {
        Ok(None)
    }

    /// Whether the solver needs no more work for `positions` than for a drawn test.
    fn is_within_reach(&self, _positions: &[Position]) -> bool {
        true
    }

    /// The text that its answers follow from, unless it is built in.
    fn rules_text(&self) -> Option<&str> {
        None
    }

    /// Draws and shrinks the inputs of a stress test. If a `subtask` is given, it aims at that one.
    fn samples<'a>(
        &'a self,
        rng: Rng,
        subtask: Option<usize>,
        analyze: Analyze,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples + 'a>, Refusal>;

    /// The values of all its small states, found on this thread. A table that was stopped is
    /// returned as far as it has come.
    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal>;

    /// How its outputs are judged.
    fn outputs(&self) -> Outputs {
        Outputs::One
    }

    /// Its checker or interactor, if it has one.
    fn referee(&self, _limits: Limits, _method: Method) -> Option<Box<dyn Referee>> {
        None
    }

    /// The usual mistake that would turn the line `expected` into `found`, if there is one.
    fn likely_cause(&self, _expected: &str, _found: &str) -> Option<String> {
        None
    }
}

/// The positions of one input, each with the place where it starts.
///
/// A value out of range costs one position. After any other error there are no more items.
pub trait Reader: Iterator<Item = Result<(Location, Position), InputError>> {
    /// The game, unless the input is too broken to tell.
    fn game(&self) -> Option<GameId>;

    /// How far it has read ahead of the positions that it has given.
    fn buffered_bytes(&self) -> usize;

    /// How many lines a fast path has read, which nothing else shows but the time.
    fn plain_lines(&self) -> u64 {
        0
    }

    /// The subtasks that the last position fits.
    fn subtasks(&mut self) -> Result<Subtasks, Refusal>;

    /// Writes a valid input again, without the blemishes that reading forgives.
    fn rewrite(&mut self, breaks: LineBreaks, out: &mut dyn Write)
    -> Result<Rewritten, InputError>;
}

/// Where the lines of a rewritten input end.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineBreaks {
    /// Where the problem says. The input must then keep the contest's bounds too.
    Exact,
    /// Where those of the file do, but with only the blank lines that the problem describes.
    /// Programs get this, since a rules file may be careless of line ends.
    AsInFile,
}

/// What the rewriting of an input has found.
#[derive(Debug, Default)]
pub struct Rewritten {
    /// How near it comes to the problem's bounds.
    pub bounds: Bounds,
    /// Whether the file's lines differ from the exact ones. Only [`LineBreaks::AsInFile`] finds that out.
    pub has_other_layout: bool,
}
