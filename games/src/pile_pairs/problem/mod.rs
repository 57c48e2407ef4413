//! Pile pairs for the judge.

mod catalogue;
mod contest;
mod details;
mod explanation;
mod generate;
mod sampler;
mod text;

use std::io::{self, Read, Write};

use serde::Serialize;

use self::sampler::PilesSampler;
use super::{Analysis, PilePairs, tabulate};
use crate::Refusal;
use crate::problem::{
    Detail, DrawnTest, Input, MoveRow, Opening, Problem, Quantity, Rng, Sampler, Subtask, Subtasks,
};
use crate::text::{InputError, Location};
use crate::value_table::{TableRequest, ValueTable, Watch};

pub(crate) struct PilePairsProblem;

impl Problem for PilePairsProblem {
    type Position = PilePairs;
    type Analysis = Analysis;

    fn opening(&self) -> Option<Opening> {
        Some(Opening { numbers: &[1, 1], description: "two lines of one number" })
    }

    #[inline]
    fn read(
        &self,
        input: &mut Input<impl Read>,
    ) -> Result<Option<(Location, PilePairs)>, InputError> {
        text::read(input)
    }

    fn write(&self, out: &mut impl Write, position: &PilePairs) -> io::Result<()> {
        text::write(out, position)
    }

    fn most_cases(&self) -> Option<u64> {
        Some(contest::MOST_GAMES)
    }

    fn quantities(&self, position: &PilePairs) -> Vec<Quantity> {
        contest::quantities(position)
    }

    fn subtasks(&self) -> Vec<Subtask> {
        vec![Subtask::whole()]
    }

    #[inline]
    fn subtasks_of(&self, _: &PilePairs) -> Subtasks {
        Subtasks::new([true])
    }

    fn draw_tests(
        &self,
        rng: &mut Rng,
        analyze: &dyn Fn(PilePairs) -> Result<Analysis, Refusal>,
    ) -> Result<Vec<DrawnTest<PilePairs>>, Refusal> {
        generate::tests(rng, analyze)
    }

    fn sampler(
        &self,
        analyze: &dyn Fn(PilePairs) -> Result<Analysis, Refusal>,
    ) -> Result<Box<dyn Sampler<Position = PilePairs>>, Refusal> {
        Ok(Box::new(PilesSampler::new(catalogue::valued_pairs(analyze)?)))
    }

    fn likely_cause(&self, _: &str, _: &str) -> Option<String> {
        None
    }

    fn may_be_answer(&self, _: &PilePairs, line: &str) -> bool {
        ["YES", "NO"].iter().any(|word| line.eq_ignore_ascii_case(word))
    }

    fn evidence(&self, analysis: &Analysis) -> String {
        explanation::evidence(analysis)
    }

    fn evidence_without_analysis(&self, _: &PilePairs) -> Option<String> {
        None
    }

    fn explain(&self, out: &mut impl Write, analysis: &Analysis, detail: Detail) -> io::Result<()> {
        explanation::write(out, analysis, detail)
    }

    fn details(&self, analysis: &Analysis) -> impl Serialize {
        details::of(analysis)
    }

    fn move_rows(&self, analysis: &Analysis) -> Vec<MoveRow> {
        details::move_rows(analysis)
    }

    fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
        tabulate::tabulate(request, watch)
    }
}
