//! Hunts for the failures of programs that are known to be wrong.

use std::slice;

use perfectplay_problem::text::printable;
use perfectplay_problem::{LargerTests, Subtasks};

use super::job::{Generating, Stop};
use super::running::failures;
use super::set::{AnsweredTest, Input, Set};
use super::solutions::Solutions;
use crate::Submission;
use crate::solving::subtasks_of;
use crate::stress::{Hunt, hunt};

/// The length of a hunt.
const INPUTS: usize = 4_000;
/// How many further sets of large tests are tried.
const LARGER_SETS: usize = 2;

/// A wrong program, and the subtasks that it has lost on the first so many tests.
pub(super) struct WrongProgram<'a> {
    submission: &'a Submission,
    lost: Subtasks,
    tests_run: usize,
}

impl<'a> WrongProgram<'a> {
    pub(super) fn new(submission: &'a Submission) -> Result<Self, Stop> {
        submission.needed_program()?;
        Ok(Self { submission, lost: Subtasks::NONE, tests_run: 0 })
    }

    /// Runs it on the tests that are new.
    pub(super) fn catch_up(&mut self, set: &Set, generating: &Generating) -> Result<(), Stop> {
        self.lost = self.lost.or(self.losses(set, generating, &set.tests[self.tests_run..])?);
        self.tests_run = set.tests.len();
        Ok(())
    }

    /// The subtasks that it has not lost yet, and loses on `tests`.
    fn losses(
        &self,
        set: &Set,
        generating: &Generating,
        tests: &[AnsweredTest],
    ) -> Result<Subtasks, Stop> {
        let worth = |test: &AnsweredTest| test.truth.subtasks.without(self.lost);
        let failed = failures(
            set.solver,
            &generating.runner,
            self.submission.needed_program()?,
            tests,
            worth,
        )?;
        Ok(failed.iter().fold(Subtasks::NONE, |lost, (test, _)| lost.or(worth(test))))
    }

    fn kind(&self) -> String {
        let name =
            self.submission.name.chars().map(|c| if c.is_ascii_alphanumeric() { c } else { '-' });
        format!("against-{}", String::from_iter(name.take(40)).trim_matches('-'))
    }

    /// Adds a test that it fails to each subtask that it passes, if one is found within the solver's reach.
    pub(super) fn hunt(&mut self, set: &mut Set, generating: &Generating) -> Result<(), Stop> {
        for subtask in 0..set.problem.subtasks().len() {
            self.catch_up(set, generating)?;
            if self.lost.contains(subtask)
                || !set.tests.iter().any(|test| test.truth.subtasks.contains(subtask))
            {
                continue;
            }
            let Generating { ref runner, seed, time, .. } = *generating;
            let plan = Hunt { seed, time, inputs: INPUTS, subtask: Some(subtask), is_shown: false };
            if let Some(failure) =
                hunt(set.solver, set.problem, runner, self.submission.needed_program()?, plan)?
            {
                set.solve_and_add(vec![Input {
                    folder: None,
                    kind: self.kind(),
                    text: failure.sample.text,
                }])?;
            }
        }
        self.catch_up(set, generating)
    }

    fn has_full_marks(&self) -> bool {
        self.lost == Subtasks::NONE
    }

    /// What it scores, or else a warning.
    pub(super) fn result(&self, set: &Set) -> Result<String, String> {
        let (name, subtasks) = (printable(&self.submission.name), set.problem.subtasks());
        if self.has_full_marks() {
            return Err(format!("{name} still gets full marks: no input that it fails was found"));
        }
        let points = |is_counted: &dyn Fn(usize) -> bool| -> u64 {
            subtasks
                .iter()
                .enumerate()
                .filter(|(index, _)| is_counted(*index))
                .map(|(_, subtask)| u64::from(subtask.points))
                .sum()
        };
        match (points(&|index| !self.lost.contains(index)), points(&|_| true)) {
            (score, most) if score == most => Err(format!(
                "{name} still gets full marks: it fails only where no points are given"
            )),
            (score, most) => Ok(format!("{name} is caught, and scores {score} of {most}")),
        }
    }
}

/// Tries further large tests on the programs that still get full marks, and keeps those that they fail.
pub(super) fn hunt_beyond(
    set: &mut Set,
    generating: &Generating,
    programs: &mut [WrongProgram],
    solutions: &Solutions,
    larger: &mut dyn LargerTests,
) -> Result<(), Stop> {
    for _ in 0..LARGER_SETS {
        if !programs.iter().any(WrongProgram::has_full_marks) {
            break;
        }
        for (Input { folder, text, .. }, mut truth) in solutions.draw(set, larger)? {
            truth.subtasks = subtasks_of(set.problem, &text);
            let test = AnsweredTest {
                folder: String::new(),
                kind: String::new(),
                input: set.keep(&text)?,
                truth,
            };
            let mut caught = None;
            for program in programs.iter().filter(|program| program.has_full_marks()) {
                if caught.is_none()
                    && program.losses(set, generating, slice::from_ref(&test))? != Subtasks::NONE
                {
                    caught = Some(program.kind());
                }
            }
            if let Some(kind) = caught {
                set.add(Input { folder, kind, text }, test.truth)?;
                programs.iter_mut().try_for_each(|program| program.catch_up(set, generating))?;
            }
        }
    }
    Ok(())
}
