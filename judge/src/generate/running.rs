//! Runs a program on the tests that have been gathered.

use parking_lot::Mutex;
use perfectplay_problem::Subtasks;

use super::set::AnsweredTest;
use crate::compare::judge_run;
use crate::parallel::spread;
use crate::run::{Executable, Runner};
use crate::stress::EarlyEnd;
use crate::{FileSolver, Finding, JudgeError, Verdict};

/// The tests that `program` fails, as if it were run on them in order. A test is skipped once
/// failures have cost all that it is `worth`.
pub(super) fn failures<'t>(
    solver: &FileSolver,
    runner: &Runner,
    program: &Executable,
    tests: &'t [AnsweredTest],
    worth: impl Fn(&AnsweredTest) -> Subtasks + Sync,
) -> Result<Vec<(&'t AnsweredTest, Finding)>, EarlyEnd> {
    let failed = Mutex::new(Vec::new());
    let is_decided = |failed: &[usize], task: usize| {
        let earlier = failed.iter().filter(|&&other| other < task);
        let lost = earlier.fold(Subtasks::NONE, |lost, &other| lost.or(worth(&tests[other])));
        lost.or(worth(&tests[task])) == lost
    };
    let run = |task: usize| {
        if is_decided(&failed.lock(), task) {
            return Some(Finding::default());
        }
        let AnsweredTest { input, truth, .. } = &tests[task];
        let finding = judge_run(runner, program, runner.limits_of(program), input, truth)?;
        failed.lock().extend((finding.verdict != Verdict::Ok).then_some(task));
        Some(finding)
    };
    let findings = spread(solver, runner, "runs", tests.len(), run)?;
    if findings.len() < tests.len() {
        return Err(JudgeError::Interrupted.into());
    }
    let (failed, mut failures) = (failed.into_inner(), Vec::new());
    for (task, finding) in findings.into_iter().enumerate() {
        match finding.verdict {
            verdict if verdict == Verdict::Ok || is_decided(&failed, task) => {}
            verdict if verdict.is_fault() => failures.push((&tests[task], finding)),
            _ => return Err(finding.into()),
        }
    }
    Ok(failures)
}
