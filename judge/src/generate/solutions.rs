//! The setter's fast programs: they must agree with the solver, and then answer what it cannot.

use std::cell::RefCell;
use std::io::{self, Write};
use std::ops::ControlFlow;
use std::sync::Arc;
use std::{fs, slice};

use perfectplay_problem::text::{counted, decoded, printable};
use perfectplay_problem::{
    DrawnFile, LargerTests, Outputs, Refusal, RefusalCode, Sample, Subtasks,
};

use super::job::{Generating, Stop};
use super::running::failures;
use super::set::{Input, Set};
use crate::compare::judge_run;
use crate::files::{Kept, Spool, listed};
use crate::parallel::in_parallel;
use crate::report::FailingInput;
use crate::run::{Executable, Runner};
use crate::solving::Truth;
use crate::stress::{FailedTest, Hunt, hunt, smallest_failure};
use crate::{Finding, JudgeError, Submission, Verdict};

/// The length of a stress run.
const INPUTS: usize = 1_000;

pub(super) struct Solutions<'a> {
    programs: Vec<(&'a str, &'a Executable)>,
    runner: &'a Runner,
    /// As in a manifest.
    pub(super) approx: Vec<[u32; 2]>,
}

fn failed(name: &str, place: &str, failure: FailingInput) -> Stop {
    Stop::Refuted { cause: format!("{} {place}", printable(name)), failure: failure.to_text() }
}

impl<'a> Solutions<'a> {
    pub(super) fn of(
        submissions: &'a [Submission],
        runner: &'a Runner,
    ) -> Result<Self, JudgeError> {
        let programs = submissions.iter().map(|one| Ok((&one.name[..], one.needed_program()?)));
        Ok(Self {
            programs: programs.collect::<Result<_, JudgeError>>()?,
            runner,
            approx: Vec::new(),
        })
    }

    pub(super) fn is_empty(&self) -> bool {
        self.programs.is_empty()
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.programs.iter().map(|(name, _)| (*name).to_owned()).collect()
    }

    /// Fails unless each agrees with the solver on every test of `set`, and in a stress run.
    pub(super) fn examine(
        &self,
        set: &Set,
        &Generating { seed, time, .. }: &Generating,
    ) -> Result<(), Stop> {
        let Set { solver, problem, .. } = *set;
        for &(name, program) in &self.programs {
            let failure = match failures(solver, self.runner, program, &set.tests, |_| {
                Subtasks::ALL
            })?
            .first()
            {
                Some((test, finding)) => {
                    let test = FailedTest { input: &test.input, truth: &test.truth, finding };
                    Some(smallest_failure(solver, problem, self.runner, program, test)?)
                }
                None => hunt(
                    solver,
                    problem,
                    self.runner,
                    program,
                    Hunt { seed, time, inputs: INPUTS, subtask: None, is_shown: true },
                )?,
            };
            if let Some(failure) = failure {
                let is_wrong = failure.finding.verdict == Verdict::Wrong;
                return Err(failed(
                    name,
                    if is_wrong {
                        "does not agree with the solver"
                    } else {
                        "fails on an input that the solver has answered"
                    },
                    failure,
                ));
            }
        }
        Ok(())
    }

    /// Learns from the solver's answers where an `Approx` stands in an answer.
    pub(super) fn find_approx(&mut self, set: &Set) -> Result<(), Stop> {
        let mut is_regular = true;
        for truth in
            set.tests.iter().map(|test| &test.truth).filter(|truth| truth.has_alternatives())
        {
            is_regular &= truth.has_a_line_for_each_case();
            truth.for_each_answer(|_, answer| {
                let decimals = |word: u32| {
                    answer
                        .text
                        .split(' ')
                        .nth(word as usize)?
                        .split_once('.')
                        .map(|parts| parts.1.len() as u32)
                };
                let own = Vec::from_iter(
                    answer
                        .alternatives
                        .tolerances
                        .iter()
                        .map(|one| [one.word, decimals(one.word).unwrap_or(0)]),
                );
                is_regular &= own.is_empty() || self.approx.is_empty() || own == self.approx;
                if self.approx.is_empty() {
                    self.approx = own;
                }
                Ok(ControlFlow::Continue(()))
            })?;
        }
        if is_regular && self.approx.is_empty() != (set.problem.outputs() == Outputs::Approximate) {
            return Ok(());
        }
        let cause = "a solution's output does not say which of its numbers are an `Approx`: with --solution, each answer must be one line that has them in the same places";
        Err(JudgeError::Usage(cause.to_owned()).into())
    }

    /// Tests up to the bounds, with their answers.
    pub(super) fn draw(
        &self,
        set: &mut Set,
        larger: &mut dyn LargerTests,
    ) -> Result<Vec<(Input, Truth)>, Stop> {
        let stop = RefCell::new(None);
        let ask = |texts: &[Vec<u8>]| {
            self.outputs(set, texts).map_err(|cause| {
                stop.replace(Some(cause));
                Refusal::new(RefusalCode::Unsolved, "the solution has failed")
            })
        };
        let files = larger.draw(&ask).map_err(|refusal| {
            stop.take().unwrap_or_else(|| Stop::of_refusal(set.solver, &refusal))
        })?;
        let input = |DrawnFile { folder, kind, text }| Input {
            folder: Some(folder),
            kind: kind.to_owned(),
            text,
        };
        self.answer(set, files.into_iter().map(input).collect())
    }

    /// Each input with the answer that all solutions give.
    pub(super) fn answer(
        &self,
        set: &mut Set,
        inputs: Vec<Input>,
    ) -> Result<Vec<(Input, Truth)>, Stop> {
        let (mut answered, total) = (Vec::new(), inputs.len());
        let names: Arc<str> = listed(self.programs.iter().map(|(name, _)| *name)).into();
        for input in inputs {
            set.solver.progress.count("large tests answered", answered.len(), Some(total));
            let output = self.outputs(set, slice::from_ref(&input.text))?.concat();
            let mut truth = Truth::of_solution(output.as_bytes(), &self.approx, &mut set.spool)?;
            let cases = set.positions_of(&input.text)?.len();
            if truth.cases == 0 || !self.approx.is_empty() && truth.cases != cases as u64 {
                let cause = format!(
                    "printed {} for {}",
                    counted(truth.cases as usize, "line"),
                    counted(cases, "case")
                );
                return Err(self.failed_on(
                    0,
                    &input.text,
                    Finding::new(Verdict::Wrong, cause),
                    None,
                ));
            }
            let kept = set.keep(&input.text)?;
            for (index, &(_, program)) in self.programs.iter().enumerate().skip(1) {
                let judged =
                    judge_run(self.runner, program, self.runner.limits_of(program), &kept, &truth);
                match judged.ok_or(JudgeError::Interrupted)? {
                    finding if finding.verdict == Verdict::Ok => {}
                    finding => {
                        return Err(self.failed_on(index, &input.text, finding, Some(&truth)));
                    }
                }
            }
            truth.solutions = Some(Arc::clone(&names));
            answered.push((input, truth));
        }
        Ok(answered)
    }

    /// What the first solution prints for each input.
    fn outputs(&self, set: &Set, texts: &[Vec<u8>]) -> Result<Vec<String>, Stop> {
        let (program, mut spool) = (self.programs[0].1, Spool::default());
        let keep = |text: &Vec<u8>| spool.write_all(text).and_then(|()| spool.finish());
        let inputs: Vec<Kept> = texts.iter().map(keep).collect::<io::Result<_>>()?;
        let run = |task: usize| {
            let mut output = String::new();
            let take = |file: &fs::File| {
                output = io::read_to_string(decoded(file))?;
                Ok(Finding::default())
            };
            let finding = self.runner.run(
                program,
                self.runner.limits_of(program),
                (&inputs[task], 0),
                take,
            )?;
            Some((finding, output))
        };
        let runs = in_parallel(inputs.len(), self.runner.jobs(), run, |_| {
            !self.runner.stop_if_interrupted(set.solver.oracle)
        })
        .map_err(JudgeError::NoThreads)?;
        if runs.len() < inputs.len() {
            return Err(JudgeError::Interrupted.into());
        }
        let output =
            |((finding, output), text): ((Finding, String), &Vec<u8>)| match finding.verdict {
                Verdict::Ok => Ok(output),
                _ => Err(self.failed_on(0, text, finding, None)),
            };
        runs.into_iter().zip(texts).map(output).collect()
    }

    /// `first` is the first solution's answer, if this one is another.
    fn failed_on(
        &self,
        solution: usize,
        text: &[u8],
        finding: Finding,
        first: Option<&Truth>,
    ) -> Stop {
        if !finding.verdict.is_fault() {
            return finding.into();
        }
        let place = match finding.verdict {
            Verdict::Wrong if solution > 0 => format!(
                "and {} disagree on an input that is beyond the solver",
                printable(self.programs[0].0)
            ),
            _ => "fails on an input that is beyond the solver".to_owned(),
        };
        let expected =
            first.and_then(|truth| io::read_to_string(truth.text()).ok()).unwrap_or_default();
        let sample = Sample { text: text.to_vec(), ..Sample::default() };
        let failure = FailingInput {
            sample,
            expected,
            finding,
            reason: None,
            is_smallest: true,
            runs: 1,
            failures: 1,
        };
        failed(self.programs[solution].0, &place, failure)
    }
}
