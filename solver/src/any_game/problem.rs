//! Hands the judge's questions to the [`Problem`] of whichever game they are about.

use std::any::Any;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use crate::games::match_problem;
use crate::problem::{DrawnTest, MoveRow, Problem, Quantity, Rng, Subtask, Subtasks};
use crate::{Analysis, Game, Position, PositionRef, Refusal, match_game};

impl Game {
    /// How many positions a test may hold, if it starts with their count; otherwise it holds one.
    pub fn most_cases(self) -> Option<u64> {
        match_problem!(self, Self, problem => problem.most_cases())
    }

    /// Writes what comes before the positions in a file that has `cases` of them.
    pub fn write_header(self, out: &mut impl Write, cases: u64) -> io::Result<()> {
        match self.most_cases() {
            Some(_) => writeln!(out, "{cases}"),
            None => Ok(()),
        }
    }

    /// The groups of tests that earn points.
    pub fn subtasks(self) -> Vec<Subtask> {
        match_problem!(self, Self, problem => problem.subtasks())
    }

    /// The test set that `seed` gives. `analyze` must answer with an analysis of this game.
    pub fn draw_tests(
        self,
        seed: u64,
        analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
    ) -> Result<Vec<DrawnTest<Position>>, Refusal> {
        match_problem!(self, Self, problem => draw_tests(problem, seed, analyze))
    }

    /// The usual mistake that would turn the line `expected` into `found`, if there is one.
    pub fn likely_cause(self, expected: &str, found: &str) -> Option<String> {
        match_problem!(self, Self, problem => problem.likely_cause(expected, found))
    }
}

fn draw_tests<P: Problem<Position: Into<Position>, Analysis: Any>>(
    problem: &P,
    seed: u64,
    analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
) -> Result<Vec<DrawnTest<Position>>, Refusal> {
    let analyze_own = |position: P::Position| {
        let analysis = analyze(&position.into())?;
        let inner: Box<dyn Any> = match_game!(analysis, Analysis(inner) => Box::new(inner));
        Ok(*inner.downcast().expect("an analysis is of its position's game"))
    };
    let widen = |DrawnTest { folder, kind, positions }: DrawnTest<P::Position>| DrawnTest {
        folder,
        kind,
        positions: positions.into_iter().map(Into::into).collect(),
    };
    Ok(problem.draw_tests(&mut Rng::new(seed), &analyze_own)?.into_iter().map(widen).collect())
}

impl PositionRef<'_> {
    /// Writes it in the contest's exact format.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        match_problem!(self, Self(position), problem => problem.write(out, position))
    }

    /// Its extreme values of everything that the contest bounds.
    pub fn quantities(self) -> Vec<Quantity> {
        match_problem!(self, Self(position), problem => problem.quantities(position))
    }

    /// The subtasks that it fits.
    #[inline]
    pub fn subtasks(self) -> Subtasks {
        match_problem!(self, Self(position), problem => problem.subtasks_of(position))
    }

    /// One line that shows a best move, if a theorem names one.
    pub fn evidence_without_analysis(self) -> Option<String> {
        match_problem!(self, Self(position), problem => problem.evidence_without_analysis(position))
    }
}

impl Analysis {
    /// One line that shows a best move.
    pub fn evidence(&self) -> String {
        match_problem!(self, Self(analysis), problem => problem.evidence(analysis))
    }

    /// Writes it for a person to read.
    pub fn explain(&self, out: &mut impl Write) -> io::Result<()> {
        match_problem!(self, Self(analysis), problem => problem.explain(out, analysis))
    }

    /// Its rows in CSV, of which there is at least one.
    pub fn move_rows(&self) -> Vec<MoveRow> {
        match_problem!(self, Self(analysis), problem => problem.move_rows(analysis))
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match_problem!(self, Self(analysis), problem => problem.details(analysis).serialize(out))
    }
}
