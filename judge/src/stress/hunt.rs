//! A stress test of a fixed length, for `generate`.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::Problem;

use super::deadline::StageTimer;
use super::search::search;
use super::shrink::{SHRINKING_TIME, describe, shrink};
use super::trials::{EarlyEnd, Trials};
use crate::report::{FailingInput, PassedInputs};
use crate::run::{Executable, Runner};
use crate::{FileSolver, Verdict};

pub(crate) struct Hunt {
    pub(crate) seed: u64,
    /// About how many inputs it tries, unless the time runs out.
    pub(crate) inputs: usize,
    pub(crate) time: Duration,
    /// Every input fits it.
    pub(crate) subtask: Option<usize>,
    /// Whether the failure is for the user to read. Otherwise it is to be a test.
    pub(crate) is_shown: bool,
}

/// The smallest input found on which `program` fails.
pub(crate) fn hunt(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    runner: &Runner,
    program: &Executable,
    Hunt { seed, inputs, time, subtask, is_shown }: Hunt,
) -> Result<Option<FailingInput>, EarlyEnd> {
    let deadline = StageTimer::new(solver.oracle);
    let (trials, may_go_on) =
        (&mut Trials::new(solver, runner, program, &deadline), || deadline.has_time());
    let mut samples = trials.samples_of(problem, seed, subtask, &may_go_on)?;
    deadline.allow(time);
    let mut failure = match search(trials, &mut samples, inputs, &mut PassedInputs::default()) {
        Ok(Some(failure)) => failure,
        // Rules whose inputs cannot be drawn have a generator's tests.
        Err(EarlyEnd::Fault(fault)) if fault.verdict == Verdict::Invalid => return Ok(None),
        other => return other,
    };
    // The smallest input that passes a limit does so narrowly, and might not on another machine.
    if is_shown || matches!(failure.finding.verdict, Verdict::Wrong | Verdict::RuntimeError) {
        deadline.allow(time.max(SHRINKING_TIME));
        shrink(trials, &samples, &mut failure)?;
    }
    if is_shown {
        describe(trials, &mut failure)?;
    }
    Ok(Some(failure))
}
