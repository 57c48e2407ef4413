//! Exit statuses, and the results that lead to each.

use perfectplay_judge::report::Report;
use perfectplay_judge::{Blame, Finding, Verdict};
use perfectplay_problem::text::InputErrorCode;

/// How a command ends. Of several, the highest wins.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Exit {
    /// All is well.
    #[default]
    Ok = 0,
    /// An answer is wrong, or a submission is at fault.
    Wrong = 1,
    /// Bad input, missing test files, bad usage, or the grader's own error.
    BadInput = 2,
    /// The service failed or refused the credentials.
    Service = 3,
    /// A signal, such as Ctrl-C.
    Interrupted = 130,
}

impl From<InputErrorCode> for Exit {
    fn from(code: InputErrorCode) -> Self {
        if code.is_service_fault() { Self::Service } else { Self::BadInput }
    }
}

impl Exit {
    /// For a finding about the test set, as opposed to a submission.
    pub(crate) fn of_finding(finding: &Finding) -> Self {
        match finding.verdict().blame() {
            None => Self::Ok,
            Some(Blame::Author) if finding.verdict() != Verdict::Missing => Self::Wrong,
            Some(Blame::Author | Blame::Jury | Blame::Grader) => Self::BadInput,
            Some(Blame::Service) => Self::Service,
        }
    }

    pub(crate) fn of_report(report: &Report) -> Self {
        if report.stopped_at.is_some() {
            return Self::Interrupted;
        }
        let of_submissions = if report.grader_errors().next().is_some() {
            Self::BadInput
        } else if report.has_failing_submission() {
            Self::Wrong
        } else {
            Self::Ok
        };
        report.findings_on_the_set().map(Self::of_finding).fold(of_submissions, Self::max)
    }
}
