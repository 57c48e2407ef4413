//! Gives every submission a verdict on every test, in parallel.

use super::Submission;
use super::parallel::in_parallel;
use super::prepare::Prepared;
use super::submission::Work;
use crate::compare::compare_file;
use crate::progress::Stage;
use crate::run::Runner;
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
        let Self { tests, submissions, runner, .. } = *self;
        let judge = |task: usize| {
            let test = task / submissions.len();
            judge(test, &tests[test], &submissions[task % submissions.len()], runner)
        };
        let findings = self.spread(tests.len() * submissions.len(), runner.jobs(), judge)?;
        let Some(interference) = runner.interference() else { return Ok(findings) };
        warnings.push(interference.warning);
        self.spread(findings.len(), 1, |task| {
            let finding = &findings[task];
            let is_in_doubt = interference.may_have_helped || finding.verdict.is_fault();
            if finding.usage.is_some() && is_in_doubt { judge(task) } else { Some(finding.clone()) }
        })
    }

    fn spread(
        &self,
        tasks: usize,
        threads: usize,
        work: impl Fn(usize) -> Option<Finding> + Sync,
    ) -> Result<Vec<Finding>, JudgeError> {
        let may_go_on = |done: usize| {
            self.solver.progress.count("runs", done, Some(tasks));
            let is_interrupted = self.solver.oracle.is_interrupted();
            if is_interrupted {
                self.runner.stop();
            }
            !is_interrupted
        };
        let findings = in_parallel(tasks, threads, work, may_go_on);
        self.solver.progress.set(Stage::Idle);
        findings.map_err(JudgeError::NoThreads)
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
        Work::Program(program) => match test.plain_input.as_ref().expect("kept for programs") {
            Ok(input) => runner.run(program, input, truth),
            Err(fault) => Some(fault.clone()),
        },
        Work::Unstartable(fault) => Some(fault.clone()),
    }
}
