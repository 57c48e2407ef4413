//! Warns where a rules file or its tests may not mean what their author thinks.

use perfectplay_problem::Subtasks;
use perfectplay_problem::text::printable;

use super::prepare::Prepared;
use crate::Test;

pub(super) fn doubts_about_rules(
    tests: &[Test],
    prepared: &[Prepared],
    has_own_subtasks: bool,
) -> Vec<String> {
    let tests_that = |is_doubtful: &dyn Fn(&Prepared) -> bool| {
        let mut doubtful = tests.iter().zip(prepared).filter(|(_, prepared)| is_doubtful(prepared));
        let first = printable(doubtful.next()?.0.input.name());
        Some(match doubtful.count() {
            0 => first.into_owned(),
            more => format!("{first} and {more} more"),
        })
    };
    let mut warnings = Vec::new();
    if let Some(tests) = tests_that(&|test| test.has_other_layout) {
        warnings.push(format!(
            "{tests}: the line breaks are not those that `cases` describes, so a right program \
             that reads by lines may fail; `check --strict` shows where"
        ));
    }
    if let Some(tests) = tests_that(&|test| {
        has_own_subtasks && test.truth.is_ok() && test.subtasks == Subtasks::NONE
    }) {
        warnings.push(format!("{tests}: no subtask fits, so no points depend on this"));
    }
    warnings
}
