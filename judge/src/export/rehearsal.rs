//! Writes a package to a scratch folder, reads it back as `grade` does, and grades the jury on it.

use std::path::{Path, PathBuf};
use std::slice;
use std::time::Duration;

use perfectplay_problem::text::printable;

use super::bench::{Bench, score_of};
use super::cms;
use super::destination::write_files;
use super::job::{Exporting, PackageFormat, refusal};
use super::jury::FiledProgram;
use super::plan::{Plan, Validation};
use super::timing::validator_limits;
use crate::files::scratch_error;
use crate::generate::Stop;
use crate::report::AuthorResults;
use crate::testset::saving::Changes;
use crate::{Package, Submission, TestSet};

/// The jury's programs must score as they do by the rules. Says how long a dialogue takes, if there is any.
pub(super) fn rehearse(
    bench: &Bench,
    files: &Changes,
    plan: &Plan,
) -> Result<Option<String>, Stop> {
    let scratch = tempfile::tempdir().map_err(|error| refusal(scratch_error(error).to_string()))?;
    let (root, programs) = (&scratch.path().join("package"), &plan.jury.programs);
    write_files(files, root)?;
    let is_interactive = plan.validation == Validation::Interactor;
    if is_interactive {
        // An interactor that is too slow should not have to show that on every test.
        let (set, package) = read_back(&root.join(costliest_input(files, plan)), bench.exporting)?;
        let bench = Bench { set: &set, package: Some(&package), ..*bench };
        let results =
            bench.grade(submissions(root, &programs[..1], bench.exporting), None, true)?;
        longest_dialogue(&bench, &results, plan.jury.time_limit)?;
    }
    let (set, package) = read_back(root, bench.exporting)?;
    let bench = Bench { set: &set, package: Some(&package), ..*bench };
    let all = bench.grade(submissions(root, programs, bench.exporting), None, true)?;
    for (program, results) in programs.iter().zip(&all) {
        let (name, ours, theirs) = (printable(&program.name), program.score, score_of(results));
        if ours != theirs {
            let failure =
                results.first_failure().map(|(test, finding)| bench.describe(test, finding));
            let is_strict = bench.exporting.format == PackageFormat::Cms
                && plan.validation == Validation::Default;
            let hint = if is_strict { "; CMS minds letter case and line breaks" } else { "" };
            return Err(Stop::Refuted {
                cause: format!(
                    "`{name}` scores {ours} by the rules, but {theirs} by the package{hint}"
                ),
                failure: failure.unwrap_or_else(|| "there it passes every test".to_owned()),
            });
        }
    }
    let solutions = &all[..plan.jury.solutions.len()];
    let time = is_interactive.then(|| longest_dialogue(&bench, solutions, plan.jury.time_limit));
    Ok(time
        .transpose()?
        .map(|time| format!("a dialogue takes at most {:.2} s", time.as_secs_f64())))
}

/// The package at `path`, or its one test there.
fn read_back(path: &PathBuf, exporting: &Exporting) -> Result<(TestSet, Package), Stop> {
    let mut set = TestSet::to_judge(slice::from_ref(path), &[], u64::MAX);
    let mut package = Package::adopt(&mut set, path, u64::MAX)?.expect("it has its settings");
    if let Some(validator) = &mut package.validator {
        validator.limits = validator_limits(exporting.format);
    }
    Ok((set, package))
}

fn submissions(root: &Path, programs: &[FiledProgram], exporting: &Exporting) -> Vec<Submission> {
    let folder =
        root.join(if exporting.format == PackageFormat::Cms { "sol" } else { "submissions" });
    let submission = |program: &FiledProgram| {
        let mut own =
            Submission::of_path(&folder.join(&program.path), exporting.languages, u64::MAX);
        own.name.clone_from(&program.name);
        own
    };
    programs.iter().map(submission).collect()
}

/// The path in the package of the input whose dialogue took the longest with our own interactor.
fn costliest_input(files: &Changes, plan: &Plan) -> String {
    let (_, index) = slowest_run(&plan.jury.solutions[..1]);
    files.tests.get(index).map_or_else(|| cms::input_of(index), |test| format!("{}.in", test.name))
}

/// Its time by the clock, and its test.
fn slowest_run(programs: &[AuthorResults]) -> (Duration, usize) {
    let findings = programs.iter().flat_map(|results| results.findings.iter().enumerate());
    findings
        .filter_map(|(test, finding)| Some((finding.usage?.time, test)))
        .max()
        .unwrap_or_default()
}

/// Judges stop a program after about twice its limit by the clock, even while the interactor thinks.
fn longest_dialogue(
    bench: &Bench,
    solutions: &[AuthorResults],
    limit: Duration,
) -> Result<Duration, Stop> {
    match slowest_run(solutions) {
        (time, _) if time <= limit => Ok(time),
        (time, test) => Err(refusal(format!(
            "on {}, a solution's dialogue with the package's interactor takes {:.1} s by the clock, so a judge may stop it. \
             The interactor runs the rules in plain Python: lower the bounds, or raise --run-time-limit from {limit:?}",
            bench.name_of(test),
            time.as_secs_f64()
        ))),
    }
}
