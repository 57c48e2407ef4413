//! Scores submissions from their findings.

use perfectplay_problem::text::printable;

use crate::package::Declared;
use crate::report::{AuthorResults, Declaration, Graded};
use crate::run::Runner;
use crate::score::{Score, Scoring};
use crate::submission::{Submission, SubmittedWork};
use crate::{Compiler, Finding};

pub(super) struct Scorer<'a> {
    pub(super) scoring: &'a Scoring,
    /// Whether the set has no tests beyond those that were found.
    pub(super) is_whole: bool,
    /// Whether the set is sound, and was judged to its end.
    pub(super) is_final: bool,
    /// The names of the tests.
    pub(super) tests: &'a [String],
    pub(super) runner: &'a Runner,
    pub(super) compiler: &'a Compiler,
}

impl Scorer<'_> {
    pub(super) fn results_of(
        &self,
        submission: &Submission,
        mut findings: Vec<Finding>,
    ) -> AuthorResults {
        if let SubmittedWork::Ready(build) = &submission.work
            && let Some(excuse) = self.compiler.excuse(build, &findings, self.runner)
        {
            findings
                .iter_mut()
                .filter(|finding| finding.verdict.is_judged())
                .for_each(|finding| *finding = excuse.clone());
        }
        let mut score = self.scoring.score(&findings, self.is_whole);
        score.total.take_if(|_| !self.is_final);
        let declaration = submission
            .declared
            .as_ref()
            .map(|declared| self.declaration(declared, &findings, &score));
        let time_limit =
            submission.work.program().map(|program| self.runner.limits_of(program).time);
        let graded = Graded {
            name: submission.name.clone(),
            language: submission.language.clone(),
            own_time_limit: time_limit.filter(|&limit| limit != self.runner.settings().limits.time),
            is_unstartable: matches!(submission.work, SubmittedWork::Unstartable(_)),
            declaration,
            score,
            smallest_failure: None,
        };
        AuthorResults { findings, graded: Some(graded) }
    }

    fn declaration(&self, declared: &Declared, findings: &[Finding], score: &Score) -> Declaration {
        let columns = self.scoring.columns();
        let points = |subtask: Option<&str>| match subtask {
            None => Some((score.total?, self.scoring.most())),
            Some(name) => {
                let index = columns.iter().position(|column| column.name == name)?;
                Some((score.standings[index].points(), columns[index].most))
            }
        };
        let difference =
            score.total.and_then(|_| declared.difference(self.tests, findings, points));
        Declaration {
            name: printable(&declared.name).into(),
            difference: difference.map(|text| printable(&text).into()),
        }
    }
}
