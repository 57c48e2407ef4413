//! Finds the smallest input on which a program fails.

mod deadline;
mod explain;
mod generator;
mod hunt;
mod save;
mod search;
mod shrink;
mod trials;

use std::slice;
use std::sync::Arc;
use std::time::{Duration, Instant};

use perfectplay_problem::Problem;

use self::deadline::StageTimer;
use self::search::search;
use self::shrink::{SHRINKING_TIME, describe, shrink};
use self::trials::Trials;
use crate::report::StressReport;
use crate::run::Runner;
use crate::submission::{SubmittedWork, compile_all, doubt_about_command};
use crate::{Compiler, FileSolver, Finding, JudgeError, Submission, Verdict};

pub(crate) use self::explain::{FailedTest, smallest_failure};
pub(crate) use self::generator::Generator;
pub(crate) use self::hunt::{Hunt, hunt};
pub use self::save::save;
pub(crate) use self::trials::EarlyEnd;

/// How a program is stress-tested.
pub struct Stressing {
    /// What runs it.
    pub runner: Runner,
    /// What compiles its source.
    pub compiler: Compiler,
    /// The same seed gives the same inputs in the same order.
    pub seed: u64,
    /// How long a failure is looked for.
    pub time: Duration,
}

/// Runs a source or a command on drawn inputs, or on those of a `generator`, until one fails, and shrinks that one.
pub fn stress(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    mut submission: Submission,
    mut generator: Option<Submission>,
    stressing: &Stressing,
) -> Result<StressReport, JudgeError> {
    let Stressing { ref runner, ref compiler, seed, .. } = *stressing;
    compile_all(solver, slice::from_mut(&mut submission), compiler, runner)?;
    compile_all(solver, generator.as_mut_slice(), compiler, runner)?;
    let generator =
        generator.as_ref().map(|generator| Generator::new(generator, runner, seed)).transpose()?;
    let name = submission.name.clone();
    let mut report = StressReport {
        submission: name,
        problem: Some(problem.clone()),
        seed,
        ..StressReport::default()
    };
    if let SubmittedWork::Unstartable(fault) = &submission.work {
        match fault.verdict {
            Verdict::CompileError => report.compile_error = Some(fault.clone()),
            _ => report.fault = Some(fault.clone()),
        }
    }
    let SubmittedWork::Ready(build) = &submission.work else { return Ok(report) };
    let deadline = StageTimer::new(solver.oracle);
    let mut trials = Trials::new(solver, runner, &build.program, &deadline);
    match find_and_shrink(&mut trials, problem, generator, stressing, &mut report) {
        Ok(()) => {}
        Err(EarlyEnd::Fault(fault)) => report.fault = Some(*fault),
        Err(EarlyEnd::Judge(JudgeError::Interrupted)) => report.is_interrupted = true,
        Err(EarlyEnd::Judge(error)) => return Err(error),
    }
    report.warnings.extend(trials.warnings());
    if let (Some(failure), 0) = (&report.failure, report.coverage.inputs) {
        let findings = slice::from_ref(&failure.finding);
        report.warnings.extend(doubt_about_command(&submission, findings, runner));
        if let Some(excuse) = compiler.excuse(build, findings, runner) {
            (report.failure, report.fault) = (None, Some(excuse));
        }
    }
    Ok(report)
}

/// Whatever stops it, `report` keeps what has been found.
fn find_and_shrink(
    trials: &mut Trials,
    problem: &Arc<dyn Problem>,
    generator: Option<Generator>,
    &Stressing { seed, time, .. }: &Stressing,
    report: &mut StressReport,
) -> Result<(), EarlyEnd> {
    let deadline = trials.deadline;
    let may_go_on = || deadline.has_time();
    let mut samples = trials.samples_of(problem, seed, None, &may_go_on)?;
    samples.generator = generator;

    let started = Instant::now();
    deadline.allow(time);
    let found = search(trials, &mut samples, usize::MAX, &mut report.coverage);
    report.search_time = started.elapsed();
    match found? {
        Some(failure) => {
            let failure = report.failure.insert(failure);
            deadline.allow(time.max(SHRINKING_TIME));
            shrink(trials, &samples, failure)?;
            describe(trials, failure)
        }
        None if report.coverage.inputs == 0 => {
            let cause = "no input could be drawn, solved and run in that time (--for)";
            Err(Finding::new(Verdict::GraderError, cause).into())
        }
        None => Ok(()),
    }
}
