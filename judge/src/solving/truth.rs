//! The true output of each test, kept as the contest's text.

use std::collections::HashMap;
use std::io::{self, BufRead, Read, Write};
use std::mem;
use std::ops::ControlFlow;
use std::sync::Arc;

use perfectplay_problem::text::{Dialect, InputError, Tokens};
use perfectplay_problem::{Alternatives, Answer, GameId, Objection, Subtasks, append_answer};

use super::Refereed;
use crate::files::{Kept, Spool};
use crate::{File, FileSolver, Finding, JudgeError, Row, Step, Verdict};

/// The right output for a test that is valid.
pub(crate) struct Truth {
    pub(crate) game: GameId,
    pub(crate) cases: u64,
    /// The subtasks that every position fits.
    pub(crate) subtasks: Subtasks,
    text: Kept,
    extra_lines: ExtraLines,
    /// A line for each case, from the first one that has alternatives; and the number of that one.
    alternatives: Option<(Kept, u64)>,
    /// What judges in its place, if the rules have a checker or an interactor.
    pub(crate) refereed: Option<Refereed>,
    /// The names of the programs that it comes from, if not from the solver.
    pub(crate) solutions: Option<Arc<str>>,
}

/// The right answer to one case.
pub(crate) struct RightAnswer<'a> {
    /// With one space between tokens.
    pub(crate) text: &'a str,
    pub(crate) alternatives: &'a Alternatives,
}

/// Where the answers of one file after another wait.
#[derive(Default)]
struct Spools {
    text: Spool,
    alternatives: Spool,
}

/// What is known of the right output for a test in which some cases are over a limit.
pub(crate) struct PartialTruth {
    /// Each unsolved case has an empty answer here.
    pub(crate) truth: Truth,
    /// The numbers of those cases, in order.
    pub(crate) unsolved: Vec<u64>,
}

/// For each case whose answer has several lines, how many more than one.
type ExtraLines = HashMap<u64, usize>;

impl Truth {
    /// That of an input whose cases have these answers. There must be one.
    pub(crate) fn of_answers(answers: &[Answer]) -> io::Result<Self> {
        let (mut summary, mut spool) = (RowSummary::default(), Spools::default());
        for answer in answers {
            summary.add_answer(answer, &mut spool);
        }
        summary.game = Some(GameId::of_answer(&answers[0]));
        Ok(summary.truth(&mut spool)?.expect("it has its game"))
    }

    /// A package's answer file, byte for byte. It has no cases, and only the package can judge by it.
    pub(crate) fn verbatim(text: Kept) -> Self {
        Self {
            game: GameId::Rules,
            cases: 0,
            subtasks: Subtasks::ALL,
            text,
            extra_lines: ExtraLines::new(),
            alternatives: None,
            refereed: None,
            solutions: None,
        }
    }

    /// Takes an answer file at its word. Each line that is not blank counts as a case.
    pub(crate) fn of_answer_file(answer: impl Read, spool: &mut Spool) -> io::Result<Self> {
        let (mut tokens, mut cases, mut line) = (Tokens::new(answer, Dialect::Output), 0, 0);
        let mut copy = || {
            while let Some(token) = tokens.next_token(usize::MAX / 2)? {
                let is_new_line =
                    token.location.line != mem::replace(&mut line, token.location.line);
                if cases > 0 {
                    spool.write_all(if is_new_line { b"\n" } else { b" " })?;
                }
                cases += u64::from(is_new_line);
                spool.write_all(token.text.as_bytes())?;
            }
            spool.write_all(b"\n")
        };
        let (copied, text) = (copy(), spool.finish()?);
        // As with rules, nothing is known of the form of an answer, so no mistake gets a hint.
        let (game, extra_lines) = (GameId::Rules, ExtraLines::new());
        copied.map(|()| Self {
            game,
            cases,
            subtasks: Subtasks::ALL,
            text,
            extra_lines,
            alternatives: None,
            refereed: None,
            solutions: None,
        })
    }

    /// Gives it the referee of its rules, if they have one. A checker must accept the truth itself, or
    /// it would blame programs for a mistake in the rules.
    pub(crate) fn with_referee(
        mut self,
        solver: &FileSolver,
        input: impl FnOnce(&mut Spool) -> io::Result<u64>,
        spool: &mut Spool,
    ) -> Result<Self, Finding> {
        let fault = |error: InputError| Finding { file: None, ..Finding::of_input(error, "") };
        self.refereed = Refereed::of(solver, input, spool).map_err(|error| fault(error.into()))?;
        if let Some(checker) = self.refereed.as_ref().filter(|one| !one.is_interactive())
            && let Some(Objection { case, message, .. }) =
                checker.judge(&mut self.text(), &mut io::sink()).map_err(fault)?
        {
            let message = format!("the checker rejects the output of `answer`: {message}");
            return Err(Finding { case: Some(case), ..Finding::new(Verdict::Rules, message) });
        }
        Ok(self)
    }

    /// The same for an input in a file.
    pub(crate) fn with_referee_of(
        self,
        solver: &FileSolver,
        input: &File,
        spool: &mut Spool,
    ) -> Result<Self, Finding> {
        let copy = |spool: &mut Spool| input.read(|source| io::copy(source, spool)).flatten();
        self.with_referee(solver, copy, spool).map_err(|fault| fault.in_file(input.name()))
    }

    /// Whether other words than those of its text may be right.
    pub(crate) fn has_alternatives(&self) -> bool {
        self.alternatives.is_some() || self.refereed.is_some()
    }

    pub(crate) fn is_interactive(&self) -> bool {
        self.refereed.as_ref().is_some_and(Refereed::is_interactive)
    }

    pub(crate) fn has_a_line_for_each_case(&self) -> bool {
        self.extra_lines.is_empty()
    }

    /// Gives `visit` each case's number and its answer.
    pub(crate) fn for_each_answer(
        &self,
        mut visit: impl FnMut(u64, RightAnswer) -> io::Result<ControlFlow<()>>,
    ) -> io::Result<()> {
        let (mut text, mut answer) = (self.text(), String::new());
        let (mut lines, mut line) = (
            self.alternatives.as_ref().map(|(kept, first)| (kept.reader(), *first)),
            String::new(),
        );
        for case in 1..=self.cases {
            line.clear();
            if let Some((lines, _)) = lines.as_mut().filter(|(_, first)| case >= *first) {
                lines.read_line(&mut line)?;
            }
            answer.clear();
            for _ in 0..=self.extra_lines.get(&case).copied().unwrap_or(0) {
                text.read_line(&mut answer)?;
            }
            answer.pop();
            if self.game == GameId::Rules {
                answer = answer.split_ascii_whitespace().collect::<Vec<_>>().join(" ");
            }
            if visit(
                case,
                RightAnswer { text: &answer, alternatives: &Alternatives::of_line(&line) },
            )?
            .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// The output, as the contest prints it.
    pub(crate) fn text(&self) -> Box<dyn BufRead + '_> {
        self.text.reader()
    }

    pub(crate) fn kept(&self) -> &Kept {
        &self.text
    }

    pub(crate) fn len(&self) -> u64 {
        self.text.len()
    }

    /// A truth for tests that need no solver.
    #[cfg(test)]
    pub(crate) fn imagined(lines: &str) -> Self {
        let mut spool = Spool::default();
        spool.append(|text| text.extend_from_slice(lines.as_bytes()));
        let (cases, text) = (lines.lines().count() as u64, spool.finish().unwrap());
        Self {
            game: GameId::ALL[0],
            cases,
            subtasks: Subtasks::ALL,
            text,
            extra_lines: ExtraLines::new(),
            alternatives: None,
            refereed: None,
            solutions: None,
        }
    }
}

/// Solves `inputs`, and gives `accept` the index of each in order, with its truth or first error.
/// A limit is that error only if there is no other, and then comes with the cases that were solved.
pub(crate) fn for_each_truth(
    solver: &FileSolver,
    inputs: &[File],
    mut accept: impl FnMut(usize, Result<Truth, Finding>, Option<PartialTruth>),
) -> Result<(), JudgeError> {
    let (mut index, mut spool, mut summary) = (0, Spools::default(), RowSummary::default());
    solver.solve(inputs.to_vec(), |step| {
        match step {
            Step::Row(Row { outcome: Ok((subtasks, answer)), game }) => {
                (summary.game, summary.subtasks) = (game, summary.subtasks.and(subtasks));
                summary.add_answer(&answer, &mut spool);
            }
            Step::Row(Row { outcome: Err(error), .. }) => summary.add_error(error, &mut spool),
            Step::EndOfFile => {
                let (truth, partial) =
                    mem::take(&mut summary).into_truth(&mut spool, &inputs[index]);
                accept(index, truth, partial);
                index += 1;
            }
            Step::Pause => {}
        }
        Ok(())
    })
}

/// What the rows of one file have said so far.
struct RowSummary {
    game: Option<GameId>,
    cases: u64,
    subtasks: Subtasks,
    extra_lines: ExtraLines,
    first_flexible: Option<u64>,
    first_error: Option<InputError>,
    unsolved: Vec<u64>,
}

impl Default for RowSummary {
    fn default() -> Self {
        Self {
            game: None,
            cases: 0,
            subtasks: Subtasks::ALL,
            extra_lines: ExtraLines::new(),
            first_flexible: None,
            first_error: None,
            unsolved: Vec::new(),
        }
    }
}

impl RowSummary {
    #[inline]
    fn add_answer(&mut self, answer: &Answer, spool: &mut Spools) {
        let (text, alternatives) = answer.of_rules().unwrap_or(("", Alternatives::NONE));
        self.add_case(alternatives, spool);
        if text.contains('\n') {
            self.extra_lines.insert(self.cases, text.matches('\n').count());
        }
        spool.text.append(|text| append_answer(text, answer));
    }

    #[inline]
    fn add_case(&mut self, alternatives: &Alternatives, spool: &mut Spools) {
        self.cases += 1;
        if !alternatives.is_empty() || self.first_flexible.is_some() {
            self.first_flexible.get_or_insert(self.cases);
            spool
                .alternatives
                .append(|text| text.extend(alternatives.to_line().bytes().chain([b'\n'])));
        }
    }

    /// Nothing if the file was too broken to tell its game.
    fn truth(&mut self, spool: &mut Spools) -> io::Result<Option<Truth>> {
        let (text, alternatives) = (
            spool.text.finish(),
            self.first_flexible.map(|first| Ok((spool.alternatives.finish()?, first))),
        );
        let (text, alternatives) = (text?, Option::<io::Result<_>>::transpose(alternatives)?);
        let (cases, subtasks, extra_lines) =
            (self.cases, self.subtasks, mem::take(&mut self.extra_lines));
        Ok(self.game.map(|game| Truth {
            game,
            cases,
            subtasks,
            text,
            extra_lines,
            alternatives,
            refereed: None,
            solutions: None,
        }))
    }

    fn add_error(&mut self, error: InputError, spool: &mut Spools) {
        self.add_case(Alternatives::NONE, spool);
        if is_over_limit(&error) {
            self.unsolved.push(self.cases);
            spool.text.append(|text| text.push(b'\n'));
        } else {
            self.first_error.take_if(|first| is_over_limit(first));
        }
        self.first_error.get_or_insert(error);
    }

    fn into_truth(
        mut self,
        spool: &mut Spools,
        input: &File,
    ) -> (Result<Truth, Finding>, Option<PartialTruth>) {
        let truth = self.truth(spool);
        let Self { first_error, unsolved, .. } = self;
        if let Some(error) = first_error {
            let truth = truth.ok().flatten().filter(|_| is_over_limit(&error));
            let partial = truth.map(|truth| PartialTruth { truth, unsolved });
            return (Err(Finding::of_input(error, input.name())), partial);
        }
        let truth = truth.map(|truth| truth.expect("a file with no position has an error"));
        let fault = |error: io::Error| Finding::new(Verdict::GraderError, error.to_string());
        (truth.map_err(|error| fault(error).in_file(input.name())), None)
    }
}

fn is_over_limit(error: &InputError) -> bool {
    Verdict::of_error(error.code) == Verdict::OverLimit
}
