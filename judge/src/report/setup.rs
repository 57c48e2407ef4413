//! What a report says of how its results came about.

use perfectplay_solver::text::printable;

#[derive(Default)]
pub(crate) struct Setup {
    /// The built-in game or the rules file, if the tests are of one.
    pub(crate) problem: Option<String>,
    pub(crate) trusts_answers: bool,
}

impl Setup {
    /// Where the right answers come from, in records.
    pub(super) fn judged_by(&self) -> &'static str {
        if self.trusts_answers { "answer-files" } else { "solver" }
    }

    /// What a reader must know if nothing was solved.
    pub(super) fn caveat(&self) -> Option<String> {
        if !self.trusts_answers {
            return None;
        }
        let scoring = match &self.problem {
            Some(problem) => format!("The subtasks are those of {}.", printable(problem)),
            None => "The tests are of no known game, so the score is all or nothing.".to_owned(),
        };
        Some(format!(
            "Judged by the answer files, which were not checked (--trust-answers). {scoring}"
        ))
    }
}
