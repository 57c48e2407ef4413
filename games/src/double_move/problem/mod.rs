//! Double Move for the judge.

mod contest;
mod generate;
mod shrink;
mod text;

use std::io::{self, Read, Write};

use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::value_table::{TableRequest, ValueTable, Watch};
use perfectplay_problem::{
    Analyze, DoubleMove, DrawnSet, GameId, LEVELS, Limits, Method, Position, Problem, Reader,
    Refusal, Rng, Samples, Subtask, Subtasks,
};

use super::hints;
use crate::built_in::{
    BuiltInInput, BuiltInReader, BuiltInSamples, Format, Quantity, Sampler, drawn_set,
};

#[derive(Debug)]
pub(crate) struct DoubleMoveProblem;

impl Problem for DoubleMoveProblem {
    fn game(&self) -> GameId {
        Self::GAME
    }

    fn reader<'a>(
        &self,
        source: Box<dyn Read + 'a>,
        limits: Limits,
        method: Method,
    ) -> Box<dyn Reader + 'a> {
        Box::new(BuiltInReader::<Self>::new(BuiltInInput::new(source, limits, method)))
    }

    fn subtasks(&self) -> Vec<Subtask> {
        contest::subtasks()
    }

    fn draw_tests(
        &self,
        rng: &mut Rng,
        _: Analyze,
        _: &dyn Fn() -> bool,
    ) -> Result<DrawnSet<'static>, Refusal> {
        Ok(drawn_set::<Self>(generate::tests(rng)))
    }

    fn samples(
        &self,
        rng: Rng,
        _: Option<usize>,
        _: Analyze,
        _: &dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples>, Refusal> {
        Ok(Box::new(BuiltInSamples(Box::new(Self), rng)))
    }

    fn tabulate(&self, _: &TableRequest, _: Watch) -> Result<ValueTable, Refusal> {
        Err(Refusal::invalid(
            "a table is for games of one or two integers, but a position of double-move is a list \
             of announcements; use `solve` or `analyze`",
        ))
    }

    fn likely_cause(&self, expected: &str, found: &str) -> Option<String> {
        hints::likely_cause(expected, found)
    }
}

impl Format for DoubleMoveProblem {
    const GAME: GameId = GameId::DoubleMove;
    const OPENING: &[usize] = &[2];
    const MOST_CASES: Option<u64> = None;

    type Position = DoubleMove;

    #[inline]
    fn read(lines: &mut BuiltInInput) -> Result<Option<(Location, DoubleMove)>, InputError> {
        text::read(lines)
    }

    fn write(out: &mut dyn Write, position: &DoubleMove) -> io::Result<()> {
        text::write(out, position)
    }

    fn quantities(position: &DoubleMove) -> Vec<Quantity> {
        contest::quantities(position)
    }

    #[inline]
    fn subtasks_of(position: &DoubleMove) -> Subtasks {
        contest::subtasks_of(position)
    }
}

impl Sampler<Self> for DoubleMoveProblem {
    fn draw(&self, rng: &mut Rng, level: u64) -> Vec<DoubleMove> {
        vec![generate::any(rng, 1 + level * (contest::MOST_STONES - 1) / (LEVELS - 1))]
    }

    fn smaller<'a>(
        &'a self,
        position: &'a DoubleMove,
    ) -> Box<dyn Iterator<Item = DoubleMove> + 'a> {
        Box::new(shrink::smaller(position))
    }

    fn own<'a>(&self, position: &'a Position) -> Option<&'a DoubleMove> {
        if let Position::DoubleMove(own) = position { Some(own) } else { None }
    }
}
