//! Shrinks a test that a graded program has failed.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::{Problem, Sample};

use super::deadline::StageTimer;
use super::search::search;
use super::shrink::{describe, shrink};
use super::trials::{EarlyEnd, Trials};
use crate::files::Kept;
use crate::report::{FailingInput, PassedInputs};
use crate::run::{Executable, Runner};
use crate::solving::Truth;
use crate::{FileSolver, Finding};

/// For each stage. A class may have many submissions, so it is less than `stress` allows.
const STAGE_TIME: Duration = Duration::from_secs(10);
/// About one pass over all sizes.
const SEARCHED_INPUTS: usize = 50;
/// An input of this size can be followed by hand.
const SMALL_BYTES: usize = 100;

/// A test, and what a program got on it.
pub(crate) struct FailedTest<'a> {
    pub(crate) input: &'a Kept,
    pub(crate) truth: &'a Truth,
    pub(crate) finding: &'a Finding,
}

/// The smallest input found on which the program fails too.
pub(crate) fn smallest_failure(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    runner: &Runner,
    program: &Executable,
    test: FailedTest,
) -> Result<FailingInput, EarlyEnd> {
    let deadline = StageTimer::new(solver.oracle);
    let trials = &mut Trials::new(solver, runner, program, &deadline);
    let text = test.input.to_bytes()?;
    let positions = trials.solver.reader(&text[..]).map(|item| item.map(|(_, position)| position));
    let positions = positions
        .collect::<Result<_, _>>()
        .map_err(|error| Finding::of_input(error, "the test"))?;
    let sample = Sample { text, positions, sizes: Vec::new() };
    let mut failure = FailingInput::new(sample, test.truth, test.finding.clone())?;

    let may_go_on = || deadline.has_time();
    let mut samples = trials.samples_of(problem, 1, None, &may_go_on)?;
    // What is nearly as large as a test that is beyond the solver is beyond it too.
    let mut is_solved = test.truth.solutions.is_none();
    if is_solved {
        deadline.allow(STAGE_TIME);
        shrink(trials, &samples, &mut failure)?;
    }
    // A large test may fail by a coincidence that no step keeps, where a small one fails plainly.
    if failure.sample.text.len() > SMALL_BYTES || !is_solved {
        deadline.allow(STAGE_TIME);
        let other =
            match search(trials, &mut samples, SEARCHED_INPUTS, &mut PassedInputs::default()) {
                // Rules whose inputs cannot be drawn still have the shrunk test.
                Err(EarlyEnd::Fault(_)) => None,
                found => found?,
            };
        if let Some(mut other) = other {
            shrink(trials, &samples, &mut other)?;
            if other.sample.text.len() < failure.sample.text.len() || !is_solved {
                (failure, is_solved) = (other, true);
            }
        }
    }
    if is_solved {
        describe(trials, &mut failure)?;
    }
    Ok(failure)
}
