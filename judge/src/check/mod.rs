//! Checks that a test set's answer files are right.

mod coverage;
mod exact_format;
mod strict;

use self::strict::Strict;
use crate::compare::check_answer;
use crate::files::Recorder;
use crate::report::{AuthorResults, Report};
use crate::solving::{Truth, for_each_solved_test};
use crate::{FileSolver, Finding, JudgeError, Test, TestSet, Verdict};

/// Compares each answer file with the truth. `is_strict` adds the contest's limits and format.
pub fn check(solver: &FileSolver, set: TestSet, is_strict: bool) -> Result<Report, JudgeError> {
    let solver = &FileSolver { finds_subtasks: is_strict, ..*solver };
    let (mut findings, mut strict) = (Vec::new(), is_strict.then(Strict::default));
    let solved = for_each_solved_test(solver, &set.tests, |test, truth| {
        let finding = truth.map(|truth| check_test(solver, test, &truth, strict.as_mut()));
        findings.push((test.input.name().to_owned(), finding.unwrap_or_else(|fault| fault)));
    });
    let stopped_at = match solved {
        Err(JudgeError::Interrupted) => {
            set.tests.get(findings.len()).map(|test| test.input.name().to_owned())
        }
        solved => solved.map(|()| None)?,
    };
    let mut warnings = set.warnings();
    if let (Some(strict), None) = (strict, &stopped_at) {
        if let Some(warning) = set.unused_points() {
            warnings.push(warning);
        }
        warnings.extend(strict.warnings(solver));
    }
    findings.extend(
        set.faults.into_iter().map(|fault| (fault.file.clone().unwrap_or_default(), fault)),
    );
    let (tests, findings) = findings.into_iter().unzip();
    Ok(Report {
        tests,
        authors: vec![AuthorResults { findings, graded: None }],
        warnings,
        stopped_at,
        ..Report::default()
    })
}

fn check_test(
    solver: &FileSolver,
    test: &Test,
    truth: &Truth,
    strict: Option<&mut Strict>,
) -> Finding {
    let validated = strict.map(|strict| strict.check_input(solver, test, truth));
    // `--strict` reads the answer a second time, and it may be a pipe.
    let answer = test.answer.as_ref().map(|answer| match validated {
        Some(_) => answer.recorded_by(&Recorder::default()),
        None => answer.clone(),
    });
    let finding = match &answer {
        Some(answer) => check_answer(solver, &test.input, answer, truth),
        None => Finding::new(Verdict::Missing, "this input has no answer file")
            .in_file(test.input.name()),
    };
    match (validated, &answer) {
        (Some(Err(error)), _) => Finding::of_input(error, test.input.name()),
        (Some(Ok(())), Some(answer)) if finding.verdict == Verdict::Ok => {
            Strict::check_answer(answer, truth)
        }
        _ => finding,
    }
}
