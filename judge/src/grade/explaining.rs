//! Finds a small failing input for each program that has failed a test.

use perfectplay_solver::Contest;
use perfectplay_solver::text::printable;

use super::Submission;
use super::prepare::Prepared;
use crate::report::Report;
use crate::run::Runner;
use crate::stress::{FailedTest, smallest_failure};
use crate::{FileSolver, JudgeError};

/// The scores are final by now, so an interruption costs only the explanations that are left.
pub(super) fn explain_all(
    solver: &FileSolver,
    contest: &Contest,
    runner: &Runner,
    (tests, submissions): (&[Prepared], &[Submission]),
    report: &mut Report,
) -> Result<(), JudgeError> {
    let solver = &FileSolver { contest: Some(contest), ..*solver };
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
        // A smaller input would have the layout of `cases`, and might fail for that alone.
        let found = if *has_other_layout {
            Err("the test's line breaks are not those that `cases` describes".to_owned())
        } else {
            match smallest_failure(
                solver,
                contest,
                runner,
                program,
                FailedTest { input, truth, finding },
            ) {
                Err(JudgeError::Interrupted) => {
                    report.warnings.push("interrupted: some failures are not explained".to_owned());
                    break;
                }
                found => found?.map_err(|fault| fault.to_string()),
            }
        };
        match (found, &mut author.graded) {
            (Ok(failure), Some(graded)) => graded.smallest_failure = Some(failure),
            (found, _) => report.warnings.extend(found.err().map(|cause| {
                format!("the failure of {} is not explained: {cause}", printable(&submission.name))
            })),
        }
    }
    Ok(())
}
