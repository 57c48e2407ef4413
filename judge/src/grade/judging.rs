//! Gives every submission a verdict on every test, in parallel.

use super::Submission;
use super::prepare::Prepared;
use super::submission::Work;
use crate::compare::compare_file;
use crate::parallel::spread;
use crate::run::Runner;
use crate::sources::Build;
use crate::{FileSolver, Finding, JudgeError};

/// Every submission on every test, as tasks that are numbered test by test.
pub(super) struct Judging<'a> {
    pub(super) solver: &'a FileSolver<'a>,
    pub(super) tests: &'a [Prepared],
    pub(super) submissions: &'a [Submission],
    pub(super) runner: &'a Runner,
}

impl Judging<'_> {
    /// The findings of all tasks, or of the first ones if the user interrupts.
    pub(super) fn judge_all(&self, warnings: &mut Vec<String>) -> Result<Vec<Finding>, JudgeError> {
        let Self { solver, tests, submissions, runner } = *self;
        let judge = |task: usize| {
            let test = task / submissions.len();
            judge(test, &tests[test], &submissions[task % submissions.len()], runner)
        };
        let findings =
            spread(solver, runner, "runs", tests.len() * submissions.len(), runner.jobs(), judge)?;
        let Some(interference) = runner.interference() else { return Ok(findings) };
        warnings.push(interference.warning);
        spread(solver, runner, "runs", findings.len(), 1, |task| {
            let finding = &findings[task];
            let is_in_doubt = interference.may_have_helped || finding.verdict.is_fault();
            if finding.usage.is_some() && is_in_doubt { judge(task) } else { Some(finding.clone()) }
        })
    }
}

/// Nothing if the run was stopped.
fn judge(
    index: usize,
    test: &Prepared,
    submission: &Submission,
    runner: &Runner,
) -> Option<Finding> {
    let truth = match &test.truth {
        Ok(truth) => truth,
        Err(fault) => return Some(fault.clone()),
    };
    match &submission.work {
        Work::Outputs(outputs) => Some(match &outputs[index] {
            Ok(output) => compare_file(truth, output),
            Err(fault) => fault.clone(),
        }),
        Work::Program(program) | Work::Built(Build { program, .. }) => {
            match test.plain_input.as_ref().expect("kept for programs") {
                Ok(input) => runner.run(program, input, truth),
                Err(fault) => Some(fault.clone()),
            }
        }
        Work::Source(_) => unreachable!("sources are compiled first"),
        Work::Unstartable(fault) => Some(fault.clone()),
    }
}
