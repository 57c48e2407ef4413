//! Hands the judge's questions to the [`Problem`] of whichever game they are about.

use std::any::Any;
use std::io::{self, Write};

use serde::{Serialize, Serializer};

use super::samples::BuiltInSamples;
use crate::games::match_problem;
use crate::problem::{
    AnyMoveRow, Detail, DrawnFile, DrawnSet, DrawnTest, Problem, Quantity, Rng, Samples, Subtask,
};
use crate::value_table::{TableRequest, ValueTable, Watch};
use crate::{Analysis, Contest, Game, Position, PositionRef, Refusal, match_game, rules};

impl Game {
    /// How many positions a test of a built-in game may hold, if it starts with their count.
    pub fn most_cases(self) -> Option<u64> {
        match_problem!(self, Self, problem => problem.most_cases(), Self::Rules => None)
    }

    /// Writes what comes before the positions in a file that has `cases` of them.
    pub fn write_header(self, out: &mut impl Write, cases: u64) -> io::Result<()> {
        match self.most_cases() {
            Some(_) => writeln!(out, "{cases}"),
            None => Ok(()),
        }
    }

    /// The usual mistake that would turn the line `expected` into `found`, if there is one.
    pub fn likely_cause(self, expected: &str, found: &str) -> Option<String> {
        match_problem!(self, Self, problem => problem.likely_cause(expected, found), Self::Rules => None)
    }
}

impl Contest {
    /// The name of the built-in game, or of the rules as the user gave it.
    pub fn name(&self) -> &str {
        match self {
            Self::Rules(rules) => rules.name(),
            built_in => built_in.game().name(),
        }
    }

    /// The groups of tests that earn points.
    pub fn subtasks(&self) -> Vec<Subtask> {
        match_problem!(self, Self, problem => problem.subtasks(), Self::Rules(rules) => rules.subtasks())
    }

    /// The values of all its small states, found on this thread. A table that `watch` or a limit
    /// has stopped is returned as far as it has come.
    pub fn tabulate(&self, request: &TableRequest, watch: Watch) -> Result<ValueTable, Refusal> {
        match_problem!(
            self, Self, problem => problem.tabulate(request, watch),
            Self::Rules(rules) => rules.tabulate(request, watch),
        )
    }

    /// The test set that `seed` gives. `analyze` must answer with an analysis of this game, and
    /// `may_go_on` is asked between the steps that need none.
    pub fn draw_tests(
        &self,
        seed: u64,
        analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
        may_go_on: &dyn Fn() -> bool,
    ) -> Result<DrawnSet, Refusal> {
        let rng = &mut Rng::new(seed);
        match_problem!(
            self, Self, problem => draw_tests(problem, self.game(), rng, analyze),
            Self::Rules(rules) => rules.draw_tests(rng, may_go_on),
        )
    }

    /// The inputs of a stress test. The arguments are those of [`Contest::draw_tests`].
    pub fn samples<'a>(
        &'a self,
        seed: u64,
        analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
        may_go_on: &'a dyn Fn() -> bool,
    ) -> Result<Box<dyn Samples + 'a>, Refusal> {
        let (game, rng) = (self.game(), Rng::new(seed));
        match_problem!(
            self, Self,
            problem => {
                let sampler = problem.sampler(&|position| own_analysis(position, analyze))?;
                Ok(Box::new(BuiltInSamples { problem, game, sampler, rng }))
            },
            Self::Rules(rules) => Ok(Box::new(rules.samples(rng, may_go_on))),
        )
    }
}

fn draw_tests<P: Problem<Position: Into<Position>, Analysis: Any>>(
    problem: &P,
    game: Game,
    rng: &mut Rng,
    analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
) -> Result<DrawnSet, Refusal> {
    let analyze_own = |position: P::Position| own_analysis(position, analyze);
    let write = |DrawnTest { folder, kind, positions }: DrawnTest<P::Position>| DrawnFile {
        folder,
        kind,
        text: text_of(problem, game, &positions),
        positions: positions.into_iter().map(Into::into).collect(),
    };
    let files = problem.draw_tests(rng, &analyze_own)?.into_iter().map(write).collect();
    Ok(DrawnSet { files, warnings: Vec::new() })
}

/// The analysis of a position, as its own game's type.
fn own_analysis<A: Any>(
    position: impl Into<Position>,
    analyze: &dyn Fn(&Position) -> Result<Analysis, Refusal>,
) -> Result<A, Refusal> {
    let analysis = analyze(&position.into())?;
    let inner: Box<dyn Any> = match_game!(analysis, Analysis(inner) => Box::new(inner));
    Ok(*inner.downcast().expect("an analysis is of its position's game"))
}

/// The input that holds `positions`.
pub(super) fn text_of<P: Problem>(problem: &P, game: Game, positions: &[P::Position]) -> Vec<u8> {
    let mut text = Vec::new();
    let header = game.write_header(&mut text, positions.len() as u64);
    let written = positions.iter().try_for_each(|position| problem.write(&mut text, position));
    header.and(written).expect("memory takes any write");
    text
}

impl PositionRef<'_> {
    /// Writes it in the contest's exact format. Only a [`Reader`](crate::Reader) can do that for
    /// the case of a rules file.
    pub fn write(self, out: &mut impl Write) -> io::Result<()> {
        match_problem!(
            self, Self(position), problem => problem.write(out, position),
            Self::Rules(_) => Err(io::ErrorKind::Unsupported.into()),
        )
    }

    /// Its extreme values of everything that the contest bounds. Rules check theirs as they read.
    pub fn quantities(self) -> Vec<Quantity> {
        match_problem!(
            self, Self(position), problem => problem.quantities(position),
            Self::Rules(_) => Vec::new(),
        )
    }

    /// Whether `line` has the form of an answer to it. For rules, any line has.
    pub fn may_have_answer(self, line: &str) -> bool {
        match_problem!(
            self, Self(position), problem => problem.may_be_answer(position, line),
            Self::Rules(_) => true,
        )
    }

    /// One line that shows a best move, if a theorem names one.
    pub fn evidence_without_analysis(self) -> Option<String> {
        match_problem!(
            self, Self(position), problem => problem.evidence_without_analysis(position),
            Self::Rules(_) => None,
        )
    }
}

impl Analysis {
    /// One line that shows a best move.
    pub fn evidence(&self) -> String {
        match_problem!(
            self, Self(analysis), problem => problem.evidence(analysis),
            Self::Rules(analysis) => rules::evidence(analysis),
        )
    }

    /// A few lines on why the answer is what it is.
    pub fn justification(&self) -> String {
        let mut text = Vec::new();
        let written = match_problem!(
            self, Self(analysis), problem => problem.justify(&mut text, analysis),
            Self::Rules(analysis) => writeln!(text, "{}", rules::evidence(analysis)),
        );
        written.expect("memory takes any write");
        String::from_utf8_lossy(&text).trim_end().to_owned()
    }

    /// Writes it for a person to read.
    pub fn explain(&self, out: &mut impl Write, detail: Detail) -> io::Result<()> {
        match_problem!(
            self, Self(analysis), problem => problem.explain(out, analysis, detail),
            Self::Rules(analysis) => rules::explain(out, analysis, detail),
        )
    }

    /// Its rows in CSV, of which there is at least one.
    pub fn move_rows(&self) -> Vec<AnyMoveRow> {
        match_problem!(
            self, Self(analysis),
            problem => problem.move_rows(analysis).into_iter().map(AnyMoveRow::BuiltIn).collect(),
            Self::Rules(analysis) => rules::move_rows(analysis).map(AnyMoveRow::Rules).collect(),
        )
    }
}

impl Serialize for Analysis {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match_problem!(
            self, Self(analysis), problem => problem.details(analysis).serialize(out),
            Self::Rules(analysis) => rules::details(analysis).serialize(out),
        )
    }
}
