//! Pile pairs for the judge.

mod catalogue;
mod contest;
mod generate;
mod sampler;
mod text;

use std::io::{self, Read, Write};

use perfectplay_problem::text::{InputError, Location};
use perfectplay_problem::value_table::{TableRequest, ValueTable, Watch};
use perfectplay_problem::{
    Analyze, DrawnSet, GameId, Limits, Method, PilePairs, Problem, Reader, Refusal, Rng, Samples,
    Subtask, Subtasks,
};

use self::sampler::PilesSampler;
use super::tabulate;
use crate::built_in::{BuiltInInput, BuiltInReader, BuiltInSamples, Format, Quantity, drawn_set};

#[derive(Debug)]
pub(crate) struct PilePairsProblem;

impl Problem for PilePairsProblem {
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
        vec![Subtask::whole()]
    }

    fn draw_tests(
        &self,
        rng: &mut Rng,
        analyze: Analyze,
        _: &dyn Fn() -> bool,
    ) -> Result<DrawnSet<'static>, Refusal> {
        Ok(drawn_set::<Self>(generate::tests(rng, analyze)?))
    }

    fn samples(
        &self,
        rng: Rng,
        _: Option<usize>,
        analyze: Analyze,
        _: &dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples>, Refusal> {
        let sampler = PilesSampler::new(catalogue::valued_pairs(analyze)?);
        Ok(Box::new(BuiltInSamples::<Self>(Box::new(sampler), rng)))
    }

    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
        tabulate::tabulate(request, watch)
    }
}

impl Format for PilePairsProblem {
    const GAME: GameId = GameId::PilePairs;
    const OPENING: &[usize] = &[1, 1];
    const MOST_CASES: Option<u64> = Some(contest::MOST_GAMES);

    type Position = PilePairs;

    #[inline]
    fn read(lines: &mut BuiltInInput) -> Result<Option<(Location, PilePairs)>, InputError> {
        text::read(lines)
    }

    fn write(out: &mut dyn Write, game: &PilePairs) -> io::Result<()> {
        text::write(out, game)
    }

    fn quantities(game: &PilePairs) -> Vec<Quantity> {
        contest::quantities(game)
    }

    fn subtasks_of(_: &PilePairs) -> Subtasks {
        Subtasks::new([true])
    }
}
