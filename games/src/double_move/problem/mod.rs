//! Double Move for the judge.

mod contest;
mod details;
mod explanation;
mod generate;
mod hints;
mod history;
mod shrink;
mod text;

use std::io::{self, Read, Write};

use serde::Serialize;

use super::{Analysis, DoubleMove};
use crate::Refusal;
use crate::problem::{
    Detail, DrawnTest, Input, LEVELS, MoveRow, Opening, Problem, Quantity, Rng, Sampler, Subtask,
    Subtasks,
};
use crate::text::{InputError, Location};
use crate::value_table::{TableRequest, ValueTable, Watch};

pub(crate) struct DoubleMoveProblem;

impl Problem for DoubleMoveProblem {
    type Position = DoubleMove;
    type Analysis = Analysis;

    fn opening(&self) -> Option<Opening> {
        Some(Opening { numbers: &[2], description: "a line of two numbers" })
    }

    #[inline]
    fn read(
        &self,
        input: &mut Input<impl Read>,
    ) -> Result<Option<(Location, DoubleMove)>, InputError> {
        text::read(input)
    }

    fn write(&self, out: &mut impl Write, position: &DoubleMove) -> io::Result<()> {
        text::write(out, position)
    }

    fn most_cases(&self) -> Option<u64> {
        None
    }

    fn quantities(&self, position: &DoubleMove) -> Vec<Quantity> {
        contest::quantities(position)
    }

    fn subtasks(&self) -> Vec<Subtask> {
        contest::subtasks()
    }

    #[inline]
    fn subtasks_of(&self, position: &DoubleMove) -> Subtasks {
        contest::subtasks_of(position)
    }

    fn draw_tests(
        &self,
        rng: &mut Rng,
        _: &dyn Fn(DoubleMove) -> Result<Analysis, Refusal>,
    ) -> Result<Vec<DrawnTest<DoubleMove>>, Refusal> {
        Ok(generate::tests(rng))
    }

    fn sampler(
        &self,
        _: &dyn Fn(DoubleMove) -> Result<Analysis, Refusal>,
    ) -> Result<Box<dyn Sampler<Position = DoubleMove>>, Refusal> {
        Ok(Box::new(Self))
    }

    fn likely_cause(&self, expected: &str, found: &str) -> Option<String> {
        hints::likely_cause(expected, found)
    }

    fn may_be_answer(&self, position: &DoubleMove, line: &str) -> bool {
        hints::counts_all_plans(line, position.stones)
    }

    fn evidence(&self, analysis: &Analysis) -> String {
        explanation::evidence(analysis)
    }

    fn evidence_without_analysis(&self, position: &DoubleMove) -> Option<String> {
        Some(explanation::evidence_by_the_theorem(position))
    }

    fn justify(&self, out: &mut impl Write, analysis: &Analysis) -> io::Result<()> {
        explanation::write_history(out, analysis, Detail::Summary)?;
        writeln!(out, "{}", explanation::evidence(analysis))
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

    fn tabulate(&self, _: &TableRequest, _: Watch) -> Result<ValueTable, Refusal> {
        Err(Refusal::invalid(
            "a table is for games of one or two integers, but a position of double-move is a list \
             of announcements; use `solve` or `analyze`",
        ))
    }
}

impl Sampler for DoubleMoveProblem {
    type Position = DoubleMove;

    fn draw(&self, rng: &mut Rng, level: u64) -> Vec<DoubleMove> {
        vec![generate::any(rng, 1 + level * (contest::MOST_STONES - 1) / (LEVELS - 1))]
    }

    fn smaller<'a>(
        &'a self,
        position: &'a DoubleMove,
    ) -> Box<dyn Iterator<Item = DoubleMove> + 'a> {
        Box::new(shrink::smaller(position))
    }
}
