//! Judges a program by the truth: on its output, or in a dialogue.

use super::output::{compare, finding_of};
use crate::Finding;
use crate::files::Kept;
use crate::run::{Executable, RunLimits, Runner};
use crate::solving::Truth;

/// Nothing if the run was stopped.
pub(crate) fn judge_run(
    runner: &Runner,
    program: &Executable,
    limits: RunLimits,
    input: &Kept,
    truth: &Truth,
) -> Option<Finding> {
    match truth.refereed.as_ref().filter(|referee| referee.is_interactive()) {
        Some(interactor) => runner.converse(program, limits, &|mut line, from_program| {
            finding_of(interactor.judge(from_program, &mut line))
        }),
        None => runner.run(program, limits, (input, truth.len()), |output| compare(truth, output)),
    }
}
