//! Makes a failing input as small as it goes, and finds out what else there is to say of it.

use std::time::{Duration, Instant};

use perfectplay_games::commentary;
use perfectplay_problem::Samples;

use super::trials::{EarlyEnd, Trials};
use crate::Verdict;
use crate::report::FailingInput;

/// Shrinking gets as long as the search, and at least this.
pub(super) const SHRINKING_TIME: Duration = Duration::from_secs(60);
/// The last input is run again, to see whether the program always fails on it.
const MOST_RUNS: u32 = 30;
const REPEATING_TIME: Duration = Duration::from_secs(2);

/// A limit that even an interpreter can start in.
const SHORT_LIMIT: Duration = Duration::from_millis(400);

/// Replaces `failure` by smaller ones, until there is none or the deadline has come.
pub(super) fn shrink(
    trials: &mut Trials,
    samples: &dyn Samples,
    failure: &mut FailingInput,
) -> Result<(), EarlyEnd> {
    // Each step would take the whole limit. A program that hangs also fails a shorter one, so that is
    // tried first, and its steps are kept as far as they hold under the real limit.
    if failure.finding.verdict == Verdict::TimeLimit && trials.limits.time > 2 * SHORT_LIMIT {
        let (mut hasty, mut steps) = (failure.clone(), Vec::new());
        let real_limit = std::mem::replace(&mut trials.limits.time, SHORT_LIMIT);
        let shrunk = shrink_in_steps(trials, samples, &mut hasty, |step| steps.push(step.clone()));
        trials.limits.time = real_limit;
        shrunk?;
        if take_last_that_fails(trials, &steps, failure)? == steps.len() && hasty.is_smallest {
            failure.is_smallest = true;
            return Ok(());
        }
    }
    shrink_in_steps(trials, samples, failure, |_| {})
}

/// Bisects `steps`, which get quicker one by one, and returns how many of them fail.
fn take_last_that_fails(
    trials: &mut Trials,
    steps: &[FailingInput],
    failure: &mut FailingInput,
) -> Result<usize, EarlyEnd> {
    // The last one is tried first, since a program that hangs fails them all.
    let (mut failing, mut at_most, mut count) = (0, steps.len(), steps.len());
    while failing < at_most {
        let step = &steps[count - 1];
        match trials.run_alone(&step.sample)? {
            Some(finding) if finding.verdict.is_fault() => {
                (failing, *failure) = (count, FailingInput { finding, ..step.clone() });
            }
            _ => at_most = count - 1,
        }
        count = (failing + at_most).div_ceil(2);
    }
    Ok(failing)
}

fn shrink_in_steps(
    trials: &mut Trials,
    samples: &dyn Samples,
    failure: &mut FailingInput,
    mut on_step: impl FnMut(&FailingInput),
) -> Result<(), EarlyEnd> {
    // The kinds of change that have just passed will mostly pass again, so they wait for a new round.
    let mut start = 0;
    loop {
        match trials.first_failure(samples.smaller(&failure.sample).skip(start), false, |_| {})? {
            Some((index, smaller)) => {
                on_step(&smaller);
                (start, *failure) = (start + index, smaller);
            }
            None if !trials.deadline.has_time() => return Ok(()),
            None if start > 0 => start = 0,
            None => break,
        }
    }
    failure.is_smallest = true;
    Ok(())
}

/// Adds the reason for the right answer, and how reliably the program fails.
pub(super) fn describe(trials: &mut Trials, failure: &mut FailingInput) -> Result<(), EarlyEnd> {
    let positions = &failure.sample.positions;
    let wrong = match failure.finding.case {
        Some(case) => positions.get(case as usize - 1),
        None => positions.first().filter(|_| positions.len() == 1),
    };
    if trials.solver.outputs().may_differ() {
        failure.reason = failure.finding.evidence.as_deref().map(str::to_owned);
    } else if let Some(position) = wrong {
        failure.reason = Some(match trials.solver.oracle.analyze(position) {
            Ok(analysis) => commentary(&analysis.position).justification(&analysis),
            Err(refusal) => format!("no reason is shown: {refusal}"),
        });
    }
    let started = Instant::now();
    while failure.runs < MOST_RUNS && started.elapsed() < REPEATING_TIME {
        let Some(finding) = trials.run_alone(&failure.sample)? else { break };
        failure.failures += u32::from(finding.verdict.is_fault());
        failure.runs += 1;
    }
    Ok(())
}
