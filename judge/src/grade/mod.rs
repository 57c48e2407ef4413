//! Judges submissions against the solver's answers, or against the answer files.

mod doubts;
mod explaining;
mod fail_fast;
mod game;
mod judging;
mod prepare;
mod results;
mod settings;
mod test_set;
mod timing;
mod trusting;
mod validator;

use std::mem;

use perfectplay_problem::Outputs;

use self::explaining::explain_all;
use self::judging::Judging;
use self::results::Scorer;
pub use self::settings::Grading;
use self::test_set::ReadySet;
use self::timing::set_time_limit;
use self::validator::BuiltValidator;
use crate::report::{AuthorResults, Preview, Report, Setup};
use crate::solving::RecordedTests;
use crate::submission::{Submission, SubmittedWork, compile_all, doubt_about_command};
use crate::{FileSolver, JudgeError, Package, TestSet};

/// Judges every submission on every test.
pub fn grade(
    solver: &FileSolver,
    set: &TestSet,
    submissions: &mut [Submission],
    mut grading: Grading,
) -> Result<Report, JudgeError> {
    let (solver, package) = (&FileSolver { finds_subtasks: true, ..*solver }, grading.package);
    let has_programs = submissions.iter().any(Submission::is_program);
    let is_interactive =
        package.is_some_and(Package::is_interactive) || solver.outputs() == Outputs::Interactive;
    if is_interactive && submissions.iter().any(|one| matches!(one.work, SubmittedWork::Outputs(_)))
    {
        let cause = "the problem is interactive, so only programs can be graded, and no --outputs";
        return Err(JudgeError::Usage(cause.to_owned()));
    }
    if has_programs {
        // A machine with no sandbox is refused before the solving, which may be long.
        grading.runner.host()?;
    }
    let validator =
        package.map(|package| obey(package, submissions, &mut grading)).transpose()?.flatten();
    let keeps_inputs = has_programs || validator.is_some();
    let mut ready = ReadySet::new(solver, set, package, grading.trusts_answers, keeps_inputs)?;
    compile_all(solver, submissions, &grading.compiler, &grading.runner)?;

    let listed = package.map_or(&[][..], |package| &package.tests);
    let checkings = listed.iter().map(|test| &test.checking).collect();
    let judging = Judging::new(&set.tests, &ready.tests, checkings, validator.as_ref());
    let is_time_derived =
        set_time_limit(solver, &judging, submissions, &mut grading, &mut ready.warnings)?;
    let Grading { runner, compiler, .. } = &grading;
    let deciding_groups = if grading.fails_fast {
        ready.scoring.deciding_groups(set.tests.len())
    } else {
        Vec::new()
    };
    let findings = judging.judge_all(solver, runner, submissions, &deciding_groups)?;

    let mut names = Vec::from_iter(set.tests.iter().map(|test| test.input.name().to_owned()));
    let stopped_at = names.split_off(findings.first().map_or(0, Vec::len)).into_iter().next();
    let scorer = Scorer {
        scoring: &ready.scoring,
        is_whole: !set.is_incomplete,
        is_final: stopped_at.is_none() && Report::blocking_fault(&ready.faults).is_none(),
        tests: &names,
        runner,
        compiler,
    };
    let authors = submissions
        .iter()
        .zip(findings)
        .map(|(submission, own)| scorer.results_of(submission, own));
    let authors = Vec::from_iter(authors);
    let doubt = |(submission, own): (_, &AuthorResults)| {
        doubt_about_command(submission, &own.findings, runner)
    };
    ready.warnings.extend(submissions.iter().zip(&authors).find_map(doubt));
    let mut recorded = RecordedTests::default();
    ready.tests.iter().flat_map(|test| &test.truth).for_each(|truth| recorded.note(truth));
    let previews = ready.tests.iter_mut().enumerate().map(|(index, test)| Preview {
        start: mem::take(&mut test.start),
        is_sample: listed
            .get(index)
            .map_or_else(|| set.tests[index].is_sample(), |test| test.is_sample),
    });
    let mut report = Report {
        remarks: Vec::new(),
        setup: Setup {
            problem: ready.problem.as_ref().map(|problem| problem.name().to_owned()),
            tests: Some(set.name()),
            package: package.map(|package| package.summary(is_time_derived)),
            trusts_answers: ready.trusts_answers,
            recorded: recorded.remark(),
            limits: has_programs.then(|| runner.settings()),
        },
        previews: previews.collect(),
        subtasks: ready.scoring.columns(),
        tests: names,
        authors,
        faults: ready.faults,
        warnings: ready.warnings,
        stopped_at,
    };
    if grading.explains && report.stopped_at.is_none() {
        match ready
            .problem
            .filter(|_| !ready.trusts_answers && package.is_none_or(Package::has_one_right_answer))
        {
            Some(problem) => {
                explain_all(solver, &problem, runner, (&ready.tests, submissions), &mut report)?
            }
            None => report
                .warnings
                .push("--explain needs a game, and one right answer to each case".to_owned()),
        }
    }
    Ok(report)
}

/// Takes over the package's limits, and builds its validator.
fn obey(
    package: &Package,
    submissions: &mut [Submission],
    grading: &mut Grading,
) -> Result<Option<BuiltValidator>, JudgeError> {
    let Grading { runner, compiler, languages, .. } = grading;
    runner.fall_back_on(package.settings.clone());
    compiler.fall_back_on(package.compiling.clone());
    if let Some(most_bytes) = package.most_code_bytes {
        submissions.iter_mut().for_each(|submission| submission.limit_code_to(most_bytes));
    }
    package
        .validator
        .as_ref()
        .map(|validator| BuiltValidator::new(validator, languages, compiler, runner))
        .transpose()
}
