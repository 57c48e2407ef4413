//! Grades the jury's programs, and lets nothing but a score come of it.

use std::path::Path;
use std::time::Duration;

use perfectplay_problem::text::printable;

use super::job::{Exporting, refusal};
use crate::files::text_of;
use crate::generate::Stop;
use crate::report::AuthorResults;
use crate::score::Points;
use crate::{FileSolver, Finding, Grading, JudgeError, Package, Submission, TestSet, grade};

/// What the programs are measured on.
pub(super) struct Bench<'a> {
    pub(super) solver: &'a FileSolver<'a>,
    pub(super) exporting: &'a Exporting<'a>,
    pub(super) set: &'a TestSet,
    /// If there is one, it judges alone, as it will on the judge.
    pub(super) package: Option<&'a Package>,
}

impl Bench<'_> {
    /// The results of the programs, each of which has a score.
    pub(super) fn grade(
        &self,
        mut programs: Vec<Submission>,
        time: Option<Duration>,
        fail_fast: bool,
    ) -> Result<Vec<AuthorResults>, Stop> {
        if programs.is_empty() {
            return Ok(Vec::new());
        }
        let &Self { solver, exporting, set, package } = self;
        let grading = Grading {
            runner: exporting.runner.with_time_limit(time),
            compiler: exporting.compiler.renewed(),
            languages: exporting.languages,
            package,
            fails_fast: fail_fast,
            trusts_answers: package.is_some(),
            explains: false,
        };
        let solver =
            FileSolver { problem: solver.problem.filter(|_| package.is_none()), ..*solver };
        let report = grade(&solver, set, &mut programs, grading)?;
        if report.stopped_at.is_some() {
            return Err(JudgeError::Interrupted.into());
        }
        programs.iter().try_for_each(|program| program.needed_program().map(drop))?;
        if let Some(fault) = report.faults.first() {
            return Err(fault.clone().into());
        }
        for (program, results) in programs.iter().zip(&report.authors) {
            if let Some(test) = results.findings.iter().position(|own| !own.verdict.is_judged()) {
                let fault = self.describe(test, &results.findings[test]);
                return Err(refusal(format!("{} cannot be judged: {fault}", program.name)));
            }
        }
        Ok(report.authors)
    }

    /// The name of a test, without the scratch folder that a package is in.
    pub(super) fn name_of(&self, test: usize) -> String {
        let path = Path::new(self.set.tests[test].input.name());
        let inside = self.package.and_then(|package| path.strip_prefix(package.root()).ok());
        printable(&text_of(inside.unwrap_or(path))).into_owned()
    }

    /// As in ``wrong on 1.in: expected `1`, found `2` ``.
    pub(super) fn describe(&self, test: usize, finding: &Finding) -> String {
        format!("{} on {}: {finding}", finding.verdict.name(), self.name_of(test))
    }
}

pub(super) fn score_of(results: &AuthorResults) -> Points {
    results.graded.as_ref().and_then(|graded| graded.score.total).expect("every test was judged")
}
