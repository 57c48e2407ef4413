//! Derives a time limit from the jury's programs, as Kattis does.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::Grading;
use super::judging::Judging;
use crate::package::TimeRule;
use crate::parallel::spread;
use crate::run::{RunLimits, Runner, WantedSettings};
use crate::submission::{Submission, compile_all};
use crate::{FileSolver, JudgeError, Package, Verdict};

/// A program that takes longer on some test has no say in the limit.
const LONGEST_RUN: Duration = Duration::from_secs(60);

/// Gives the runner a limit if it has none and the package has a rule for one. Returns whether it did.
pub(super) fn set_time_limit(
    solver: &FileSolver,
    judging: &Judging,
    submissions: &[Submission],
    Grading { runner, compiler, languages, package, .. }: &mut Grading,
    warnings: &mut Vec<String>,
) -> Result<bool, JudgeError> {
    let is_needed = !runner.has_time_limit()
        && submissions.iter().any(|submission| submission.work.program().is_some());
    let Some(Package { jury, time_rule: Some(rule), is_cut, .. }) = package.filter(|_| is_needed)
    else {
        return Ok(false);
    };
    if !jury.iter().any(|program| program.sets_time_limit) {
        warnings.push(format!(
            "the package has no time limit, and no accepted program to derive one from, so it is {:?} (--run-time-limit)",
            runner.settings().limits.time
        ));
        return Ok(false);
    }
    let unknown = |cause: &str| {
        JudgeError::Usage(format!(
            "the package's time limit follows from its accepted programs, but {cause}; give --run-time-limit"
        ))
    };
    if *is_cut {
        return Err(unknown("these are only some of the tests to time them on"));
    }
    // Those that are graded anyway are not compiled or run twice.
    let (mut graded, mut others) = (Vec::new(), Vec::new());
    for program in jury.iter().filter(|program| program.sets_time_limit) {
        match submissions
            .iter()
            .find(|submission| submission.declared.is_some() && submission.name == program.name())
        {
            Some(submission) => graded.push(submission),
            None => others.push(Submission::of_jury(program, languages)),
        }
    }
    compile_all(solver, &mut others, compiler, runner)?;
    let jury = Vec::from_iter(graded.into_iter().chain(&others));
    let time = derived_time_limit(solver, runner, judging, &jury, *rule)?;
    // With no sound test there is nothing to time, and the report names the tests' faults.
    if time.is_none() && judging.tests.iter().any(|test| test.truth.is_ok()) {
        return Err(unknown("none of them runs here"));
    }
    runner.fall_back_on(WantedSettings { time, ..WantedSettings::default() });
    Ok(time.is_some())
}

/// Nothing if none of the `jury`'s programs can be timed here.
fn derived_time_limit(
    solver: &FileSolver,
    runner: &Runner,
    judging: &Judging,
    jury: &[&Submission],
    TimeRule { factor, step }: TimeRule,
) -> Result<Option<Duration>, JudgeError> {
    let jury = Vec::from_iter(
        jury.iter().filter_map(|&submission| Some((submission, submission.work.program()?))),
    );
    let is_out = Vec::from_iter(jury.iter().map(|_| AtomicBool::new(false)));
    let tests = judging.tests.len();
    let limits = RunLimits { time: LONGEST_RUN, ..runner.settings().limits };
    let times = spread(solver, runner, "runs for the time limit", tests * jury.len(), |task| {
        let (test, author) = (task / jury.len(), task % jury.len());
        if is_out[author].load(Relaxed) {
            return Some(None);
        }
        let finding = judging.run(runner, test, jury[author], limits, true)?;
        is_out[author].fetch_or(finding.verdict == Verdict::TimeLimit, Relaxed);
        Some(finding.usage.map(|usage| usage.cpu.div_f64(jury[author].1.time_factor)))
    })?;
    if times.len() < tests * jury.len() {
        return Err(JudgeError::Interrupted);
    }
    let counted =
        times.into_iter().enumerate().filter(|(task, _)| !is_out[task % jury.len()].load(Relaxed));
    let slowest = counted.filter_map(|(_, time)| time).max();
    Ok(slowest
        .map(|time| step * (time.mul_f64(factor).div_duration_f64(step).ceil() as u32).max(1)))
}
