//! Skips the tests that can no longer change a submission's score.

use parking_lot::Mutex;
use perfectplay_solver::problem::Subtasks;

use super::prepare::Prepared;
use crate::{Finding, Verdict};

/// For each subtask, the first test at which one submission has failed it.
#[derive(Default)]
pub(super) struct FailedSubtasks(Mutex<[Option<usize>; Subtasks::MOST]>);

impl FailedSubtasks {
    /// What `judge` finds on the test with this `index`, unless that is needless.
    pub(super) fn skip_or(
        &self,
        index: usize,
        test: &Prepared,
        judge: impl FnOnce() -> Option<Finding>,
    ) -> Option<Finding> {
        // Later failures do not count, so parallel runs skip nothing that runs in order would judge.
        let failed = self.0.lock().map(|first| first.is_some_and(|first| first < index));
        let is_covered = test.subtasks.and(Subtasks::new(failed)) == test.subtasks;
        if is_covered && test.subtasks != Subtasks::NONE && test.truth.is_ok() {
            return Some(Finding::new(Verdict::Skipped, "its subtasks have failed (--fail-fast)"));
        }
        let finding = judge()?;
        // Skipping saves nothing after a compile error, and would hide that no test was run.
        if finding.verdict.is_fault() && finding.verdict != Verdict::CompileError {
            for (subtask, first) in self.0.lock().iter_mut().enumerate() {
                if test.subtasks.contains(subtask) {
                    *first = Some(first.map_or(index, |first| first.min(index)));
                }
            }
        }
        Some(finding)
    }
}
