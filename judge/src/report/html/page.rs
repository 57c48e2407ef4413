//! What the sections of a page share.

use perfectplay_problem::text::printable;

use crate::Verdict;
use crate::report::{AuthorResults, Report};

/// The part of a report that one page shows.
pub(super) struct Page<'a> {
    pub(super) report: &'a Report,
    /// In the order of the page, each with its rank if that is shown.
    pub(super) rows: Vec<(Option<usize>, &'a AuthorResults)>,
}

impl Page<'_> {
    /// In grades, the faults of the test set are listed once, not under every submission.
    pub(super) fn is_listed(&self, verdict: Verdict) -> bool {
        verdict.is_fault() || (verdict != Verdict::Ok && !self.report.is_graded())
    }
}

/// The id of what is shown of a failure. A compile error is shown once for all tests.
pub(super) fn anchor(row: usize, test: usize, verdict: Verdict) -> String {
    if verdict == Verdict::CompileError { format!("s{row}") } else { format!("s{row}t{test}") }
}

pub(super) fn name_of(author: &AuthorResults) -> String {
    printable(author.name().unwrap_or("answers")).into_owned()
}
