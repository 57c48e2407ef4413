//! Gives submissions their verdicts on every test, in parallel.

use std::collections::HashMap;
use std::fs;
use std::io::{self, Seek};

use super::fail_fast::LostGroups;
use super::prepare::Prepared;
use super::validator::BuiltValidator;
use crate::compare::{compare, compare_file, judge_run};
use crate::package::Checking;
use crate::parallel::spread;
use crate::run::{Executable, RunLimits, Runner, file_with};
use crate::solving::Truth;
use crate::submission::{Submission, SubmittedWork};
use crate::{File, FileSolver, Finding, JudgeError, Test, Verdict};

pub(super) struct Judging<'a> {
    pub(super) tests: &'a [Prepared],
    /// One for each test of a package. Without one, outputs are compared with the truth as we do.
    checkings: Vec<&'a Checking>,
    /// For each test that a set has under several names, the index of the first of those.
    originals: HashMap<usize, usize>,
    validator: Option<&'a BuiltValidator>,
}

impl<'a> Judging<'a> {
    pub(super) fn new(
        files: &[Test],
        tests: &'a [Prepared],
        checkings: Vec<&'a Checking>,
        validator: Option<&'a BuiltValidator>,
    ) -> Self {
        let (mut firsts, mut originals) = (HashMap::new(), HashMap::new());
        for (index, Test { input, answer, .. }) in files.iter().enumerate() {
            let Some(identity) = input.identity() else { continue };
            let alike: &mut Vec<usize> =
                firsts.entry((identity, answer.as_ref().map(File::identity))).or_default();
            match alike.iter().find(|&&first| checkings.get(first) == checkings.get(index)) {
                Some(&first) => originals.extend([(index, first), (first, first)]),
                None => alike.push(index),
            }
        }
        Self { tests, checkings, originals, validator }
    }

    /// The findings of each submission on all tests, or on the first ones if the user interrupts. A
    /// test is skipped once its `deciding_groups` are lost.
    pub(super) fn judge_all(
        &self,
        solver: &FileSolver,
        runner: &Runner,
        submissions: &[Submission],
        deciding_groups: &[Vec<usize>],
    ) -> Result<Vec<Vec<Finding>>, JudgeError> {
        let groups_of = |test: usize| {
            deciding_groups
                .get(test)
                .filter(|_| self.tests[test].truth.is_ok())
                .map_or(&[][..], Vec::as_slice)
        };
        let lost = Vec::from_iter(submissions.iter().map(|_| LostGroups::default()));
        let findings =
            spread(solver, runner, "runs", self.tests.len() * submissions.len(), |task| {
                let (test, author) = (task / submissions.len(), task % submissions.len());
                lost[author].skip_or(test, groups_of(test), || {
                    self.judge(runner, test, &submissions[author])
                })
            })?;
        let judged = findings.len() / submissions.len().max(1);
        let mut by_author =
            Vec::from_iter(submissions.iter().map(|_| (Vec::new(), LostGroups::default())));
        for (task, finding) in findings.into_iter().enumerate().take(judged * submissions.len()) {
            // A run may have begun before the failure that makes it needless was known.
            let (test, (own, lost)) =
                (task / submissions.len(), &mut by_author[task % submissions.len()]);
            own.extend(lost.skip_or(test, groups_of(test), || Some(finding)));
        }
        Ok(by_author.into_iter().map(|(own, _)| own).collect())
    }

    /// Nothing if the run was stopped.
    fn judge(&self, runner: &Runner, index: usize, submission: &Submission) -> Option<Finding> {
        let truth = match &self.tests[index].truth {
            Ok(truth) => truth,
            Err(fault) => return Some(fault.clone()),
        };
        match &submission.work {
            SubmittedWork::Outputs(outputs) => match &outputs[index] {
                Ok(output) if self.checkings.is_empty() => Some(compare_file(truth, output)),
                Ok(output) => match output.read(|content| file_with(content)).flatten() {
                    Ok(copy) => {
                        let checked =
                            runner.unless_stopped(self.check(runner, index, truth, &copy))?;
                        Some(checked.unwrap_or_else(|fault| fault).in_file(output.name()))
                    }
                    Err(error) => Some(Finding::of_output(error, output.name())),
                },
                Err(fault) => Some(fault.clone()),
            },
            SubmittedWork::Ready(build) => {
                let limits = runner.limits_of(&build.program);
                self.run(
                    runner,
                    index,
                    (submission, &build.program),
                    limits,
                    self.originals.contains_key(&index),
                )
            }
            SubmittedWork::Source(_) | SubmittedWork::Command(_) => {
                unreachable!("they are made ready first")
            }
            SubmittedWork::Unstartable(fault) => Some(fault.clone()),
        }
    }

    /// Runs a submission's program on a test, unless an earlier run says what it will get. The
    /// finding is remembered if it `may_be_needed_again`.
    pub(super) fn run(
        &self,
        runner: &Runner,
        index: usize,
        (submission, program): (&Submission, &Executable),
        limits: RunLimits,
        may_be_needed_again: bool,
    ) -> Option<Finding> {
        let original = self.originals.get(&index).copied().unwrap_or(index);
        let still_holds = |(time, finding): &&(_, Finding)| {
            *time == limits.time || finding.usage.is_some_and(|usage| usage.cpu <= limits.time)
        };
        if let Some((_, known)) = submission.known.lock().get(&original).filter(still_holds) {
            return Some(known.clone());
        }
        let (truth, input) = match (&self.tests[index].truth, &self.tests[index].plain_input) {
            (Ok(truth), Some(Ok(input))) => (truth, input),
            (Err(fault), _) | (_, Some(Err(fault))) => return Some(fault.clone()),
            (_, None) => unreachable!("inputs are kept for programs"),
        };
        let finding = match (self.checkings.get(index), self.validator) {
            (None, _) => judge_run(runner, program, limits, input, truth)?,
            (Some(Checking::Validated(arguments, credit_use)), Some(validator))
                if validator.is_interactive =>
            {
                let answer = self.tests[index].answer.as_ref().unwrap_or(truth.kept());
                validator.play(
                    runner,
                    (program, limits),
                    [input, answer],
                    arguments,
                    *credit_use,
                )?
            }
            (_, validator) => {
                // A validator's answer file need not be an output.
                let right_bytes = if validator.is_some() { 0 } else { truth.len() };
                runner.run(program, limits, (input, right_bytes), |output| {
                    self.check(runner, index, truth, output)
                })?
            }
        };
        if may_be_needed_again {
            submission.known.lock().insert(original, (limits.time, finding.clone()));
        }
        Some(finding)
    }

    fn check(
        &self,
        runner: &Runner,
        index: usize,
        truth: &Truth,
        mut output: &fs::File,
    ) -> io::Result<Finding> {
        let test = &self.tests[index];
        let answer = test.answer.as_ref().unwrap_or(truth.kept());
        match (self.checkings.get(index), self.validator, &test.plain_input) {
            (None, ..) => compare(truth, output),
            (Some(Checking::Compared(comparison)), ..) => {
                // Ours knows the game's cases, and so says more of a wrong answer.
                if truth.cases > 0 && !comparison.has_tolerance() {
                    match compare(truth, output)? {
                        finding if finding.verdict != Verdict::Ok => return Ok(finding),
                        _ => output.rewind()?,
                    }
                }
                comparison.compare(answer.reader(), output)
            }
            (Some(Checking::Validated(arguments, credit_use)), Some(validator), Some(input)) => {
                match input {
                    Ok(input) => {
                        validator.judge(runner, [input, answer], output, arguments, *credit_use)
                    }
                    Err(fault) => Ok(fault.clone()),
                }
            }
            _ => unreachable!("a validator is built, and its inputs are kept"),
        }
    }
}
