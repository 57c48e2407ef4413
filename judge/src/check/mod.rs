//! Checks that a test set's answer files are right.

mod coverage;
mod exact_format;
mod strength;
mod strict;

pub(crate) use self::strength::{StrengthReport, positions_in};
use self::strict::Strict;
use crate::compare::{JuryFindings, compare_file, compare_solved};
use crate::files::Recorder;
use crate::report::{AuthorResults, Report};
use crate::solving::{RecordedTests, Truth, for_each_solved_test};
use crate::{FileSolver, Finding, JudgeError, Test, TestSet, Verdict};

/// Compares each answer file with the truth. `is_strict` adds the contest's limits and format.
pub fn check(solver: &FileSolver, set: TestSet, is_strict: bool) -> Result<Report, JudgeError> {
    let solver = &FileSolver { finds_subtasks: is_strict, ..*solver };
    let (mut jury, mut strict) = (JuryFindings::new(solver), is_strict.then(Strict::default));
    let mut recorded = RecordedTests::default();
    let solved = for_each_solved_test(
        solver,
        &set.tests,
        &set.manifests,
        |test, truth, partial| match truth {
            Ok(truth) => {
                recorded.note(&truth);
                check_test(solver, test, &truth, strict.as_mut(), &mut jury);
            }
            Err(fault) => {
                match partial.filter(|_| !solver.outputs().may_differ()).zip(test.answer.as_ref()) {
                    Some((partial, answer)) => {
                        jury.add_comparison(&test.input, compare_solved(&partial, answer, fault));
                    }
                    None => jury.add(fault),
                }
            }
        },
    );
    let names = set.tests.iter().map(|test| test.input.name().to_owned());
    let mut findings: Vec<_> = names.zip(jury.finish()).collect();
    let stopped_at = match solved {
        Err(JudgeError::Interrupted) => {
            set.tests.get(findings.len()).map(|test| test.input.name().to_owned())
        }
        solved => solved.map(|()| None)?,
    };
    let (mut warnings, mut remarks) = (set.warnings(), Vec::from_iter(recorded.remark()));
    if let (Some(strict), None) = (strict, &stopped_at) {
        let strength = strict.strength(solver)?;
        warnings.extend(strict.warnings(solver));
        if let Some(strength) = strength {
            warnings.extend(strength.warnings);
            remarks.extend(strength.remark);
        }
    }
    findings.extend(
        set.faults.into_iter().map(|fault| (fault.file.clone().unwrap_or_default(), fault)),
    );
    let (tests, findings) = findings.into_iter().unzip();
    Ok(Report {
        tests,
        authors: vec![AuthorResults { findings, graded: None }],
        warnings,
        remarks,
        stopped_at,
        ..Report::default()
    })
}

fn check_test(
    solver: &FileSolver,
    test: &Test,
    truth: &Truth,
    strict: Option<&mut Strict>,
    jury: &mut JuryFindings,
) {
    let is_strict = strict.is_some();
    if let Some(Err(error)) = strict.map(|strict| strict.check_input(solver, test, truth)) {
        return jury.add(Finding::of_input(error, test.input.name()));
    }
    if truth.is_interactive() {
        return jury.add(Finding::default());
    }
    let Some(answer) = &test.answer else {
        let finding = Finding::new(Verdict::Missing, "this input has no answer file");
        return jury.add(finding.in_file(test.input.name()));
    };
    // `--strict` reads the answer a second time, and it may be a pipe.
    let answer = if is_strict { answer.recorded_by(&Recorder::default()) } else { answer.clone() };
    let finding = compare_file(truth, &answer);
    if is_strict && finding.verdict == Verdict::Ok {
        jury.add(Strict::check_answer(&answer, truth));
    } else {
        jury.add_comparison(&test.input, finding);
    }
}
