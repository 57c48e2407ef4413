//! Finds a small failing input for each program that has failed a test.

use std::fmt::Display;
use std::sync::Arc;

use perfectplay_problem::Problem;
use perfectplay_problem::text::printable;

use super::prepare::Prepared;
use crate::report::Report;
use crate::run::Runner;
use crate::stress::{EarlyEnd, FailedTest, smallest_failure};
use crate::{FileSolver, JudgeError, Submission, Verdict};

/// The scores are final by now, so an interruption costs only the explanations that are left.
pub(super) fn explain_all(
    solver: &FileSolver,
    problem: &Arc<dyn Problem>,
    runner: &Runner,
    (tests, submissions): (&[Prepared], &[Submission]),
    report: &mut Report,
) -> Result<(), JudgeError> {
    let solver = &FileSolver { problem: Some(problem), ..*solver };
    for (author, submission) in report.authors.iter_mut().zip(submissions) {
        let (Some(program), Some((index, finding))) =
            (submission.work.program(), author.first_failure())
        else {
            continue;
        };
        let Prepared { truth: Ok(truth), plain_input: Some(Ok(input)), has_other_layout, .. } =
            &tests[index]
        else {
            continue;
        };
        let unexplained = |cause: &dyn Display| {
            format!("the failure of {} is not explained: {cause}", printable(&submission.name))
        };
        // Shrinking compares as we do, and would not see what only a package minds.
        if finding.verdict == Verdict::Wrong && finding.case.is_none() {
            continue;
        }
        // A smaller input would have the layout of `cases`, and might fail for that alone.
        if *has_other_layout {
            report.warnings.push(unexplained(&"the test's line breaks are not those of `cases`"));
            continue;
        }
        let test = FailedTest { input, truth, finding };
        match smallest_failure(solver, problem, runner, program, test) {
            Ok(failure) => {
                author.graded.as_mut().expect("it is a submission").smallest_failure =
                    Some(failure);
            }
            Err(EarlyEnd::Fault(fault)) => report.warnings.push(unexplained(&fault)),
            Err(EarlyEnd::Judge(JudgeError::Interrupted)) => {
                report.warnings.push("interrupted: some failures are not explained".to_owned());
                break;
            }
            Err(EarlyEnd::Judge(error)) => return Err(error),
        }
    }
    Ok(())
}
