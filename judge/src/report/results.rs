//! What a report holds, and the summaries that its formats share.

use std::cmp::Ordering;
use std::time::Duration;

use perfectplay_problem::text::{counted, printable};

use super::{FailingInput, Setup};
use crate::score::{Column, Points, Score, Standing};
use crate::verdict::Usage;
use crate::{Finding, Verdict};

/// Findings on every test, for the jury's answers or for each submission.
#[derive(Default)]
pub struct Report {
    pub(crate) setup: Setup,
    pub(crate) tests: Vec<String>,
    /// In grades, one for each test.
    pub(crate) previews: Vec<Preview>,
    pub(crate) authors: Vec<AuthorResults>,
    pub(crate) subtasks: Vec<Column>,
    /// What grading found wrong with the test set, or kept it from judging a test.
    pub(crate) faults: Vec<Finding>,
    /// What does not change the exit status, such as weak spots of the test set.
    pub warnings: Vec<String>,
    /// What else there is to say of the test set.
    pub remarks: Vec<String>,
    /// The first test that was not judged, after Ctrl-C.
    pub stopped_at: Option<String>,
}

/// What a page may show of a test.
#[derive(Clone)]
pub(crate) struct Preview {
    /// That of its input.
    pub(crate) start: Vec<u8>,
    /// Whether students may see it.
    pub(crate) is_sample: bool,
}

/// The findings on one author's work, the jury's answers or a submission: one for each test.
pub(crate) struct AuthorResults {
    pub(crate) findings: Vec<Finding>,
    /// Absent for the jury's answers.
    pub(crate) graded: Option<Graded>,
}

#[derive(Clone)]
pub(crate) struct Graded {
    pub(crate) name: String,
    pub(crate) language: Option<String>,
    /// If its language has another limit than the rest.
    pub(crate) own_time_limit: Option<Duration>,
    /// Whether it has one finding for all tests, as after a compile error.
    pub(crate) is_unstartable: bool,
    pub(crate) score: Score,
    /// If it is one of the jury's programs.
    pub(crate) declaration: Option<Declaration>,
    /// What its first failure shrinks to.
    pub(crate) smallest_failure: Option<FailingInput>,
}

/// The verdict that a package declares for a program.
#[derive(Clone)]
pub(crate) struct Declaration {
    pub(crate) name: String,
    /// How the program's results differ from it, if it has a score and they do.
    pub(crate) difference: Option<String>,
}

impl Graded {
    /// A line that says how it differs from its declared verdict, if it does.
    pub(super) fn surprise(&self) -> Option<String> {
        let Declaration { name, difference } = self.declaration.as_ref()?;
        Some(format!("{} is declared {name}, but {}", printable(&self.name), difference.as_ref()?))
    }

    /// Whether it has its declared verdict, if that can be told.
    pub(super) fn is_as_declared(&self) -> Option<bool> {
        self.score
            .total
            .and(self.declaration.as_ref())
            .map(|declaration| declaration.difference.is_none())
    }
}

impl Standing {
    pub(super) fn cell(self) -> String {
        if self == Self::Untested { self.name().to_owned() } else { self.points().to_string() }
    }
}

impl Score {
    pub(super) fn cell(&self) -> String {
        self.total.map_or_else(|| "none".to_owned(), |total| total.to_string())
    }
}

impl AuthorResults {
    pub(super) fn name(&self) -> Option<&str> {
        self.graded.as_ref().map(|graded| graded.name.as_str())
    }

    pub(super) fn count(&self, is_counted: impl Fn(Verdict) -> bool) -> usize {
        self.findings.iter().filter(|finding| is_counted(finding.verdict)).count()
    }

    /// As in `5 tests: 4 ok, 1 wrong`.
    pub(super) fn summary(&self) -> String {
        let counts =
            Verdict::ALL.map(|verdict| (self.count(|other| other == verdict), verdict.name()));
        let parts: Vec<String> = counts
            .iter()
            .filter(|(count, _)| *count > 0)
            .map(|(count, name)| format!("{count} {name}"))
            .collect();
        match self.findings.len() {
            0 => "0 tests".to_owned(),
            1 => format!("1 test: {}", parts[0]),
            tests => format!("{tests} tests: {}", parts.join(", ")),
        }
    }

    pub(crate) fn first_failure(&self) -> Option<(usize, &Finding)> {
        self.findings.iter().enumerate().find(|(_, finding)| finding.verdict.is_fault())
    }

    /// The longest times and the most memory of any run.
    pub(super) fn peak_usage(&self) -> Option<Usage> {
        let usages = self.findings.iter().filter_map(|finding| finding.usage);
        usages.reduce(|a, b| Usage {
            time: a.time.max(b.time),
            cpu: a.cpu.max(b.cpu),
            memory: a.memory.max(b.memory),
        })
    }
}

impl Usage {
    pub(super) const HEADINGS: [&str; 3] = ["time", "cpu", "memory"];

    pub(super) fn cells(self) -> [String; 3] {
        let [time, cpu] = [self.time, self.cpu].map(|time| format!("{:.2} s", time.as_secs_f64()));
        [time, cpu, bytesize::ByteSize(self.memory).to_string()]
    }
}

impl Report {
    /// The findings on the jury's files, and on what kept a test from being judged.
    pub fn findings_on_the_set(&self) -> impl Iterator<Item = &Finding> {
        let of_answers = self.authors.iter().filter(|author| author.graded.is_none());
        of_answers.flat_map(|author| &author.findings).chain(&self.faults)
    }

    /// Whether some submission is to blame for a test, or else differs from its declared verdict.
    pub fn has_failing_submission(&self) -> bool {
        self.graded().any(|(author, graded)| match &graded.declaration {
            Some(declaration) => declaration.difference.is_some(),
            None => author.first_failure().is_some(),
        })
    }

    /// How the jury's programs compare with their declared verdicts.
    pub(super) fn declarations(&self) -> Vec<String> {
        let told = Vec::from_iter(self.graded().filter_map(|(_, graded)| graded.is_as_declared()));
        let (kept, all) =
            (told.iter().filter(|&&is_so| is_so).count(), counted(told.len(), "program"));
        let total = (!told.is_empty()).then(|| format!("As declared: {kept} of {all}."));
        self.graded().filter_map(|(_, graded)| graded.surprise()).chain(total).collect()
    }

    /// Whether it has no test.
    pub fn is_empty(&self) -> bool {
        self.tests.is_empty()
    }

    /// Why scores are missing: one line for the test set, and one for each submission that the
    /// grader failed on.
    pub fn grader_errors(&self) -> impl Iterator<Item = String> {
        let of_authors = self.authors.iter().filter_map(|author| self.grader_error(author));
        self.unfinished().into_iter().chain(of_authors)
    }

    /// What keeps every submission from a score. A wrong answer file does not, since the solver
    /// has the right answer.
    pub(crate) fn blocking_fault(faults: &[Finding]) -> Option<&Finding> {
        faults.iter().find(|fault| fault.verdict != Verdict::Wrong)
    }

    pub(super) fn unfinished(&self) -> Option<String> {
        Self::blocking_fault(&self.faults)
            .map(|fault| format!("nobody has a score until this is mended: {fault}"))
    }

    /// Why a submission has no score, if that is the grader's doing. A checker or an interactor may
    /// meet a mistake or a limit on one output alone, and then no fault of the set tells of it.
    pub(super) fn grader_error(&self, author: &AuthorResults) -> Option<String> {
        let is_news = |verdict: Verdict| {
            verdict == Verdict::GraderError
                || !verdict.is_judged() && self.faults.iter().all(|fault| fault.verdict != verdict)
        };
        let mut findings = author.findings.iter().enumerate();
        let (graded, (test, finding)) =
            (author.graded.as_ref()?, findings.find(|one| is_news(one.1.verdict))?);
        let [name, test] = [&graded.name, &self.tests[test]].map(|text| printable(text));
        Some(if graded.is_unstartable {
            format!("{name} has no score: {finding}")
        } else if finding.verdict == Verdict::Rules {
            format!("{name} has no score: the rules failed on {test}: {finding}")
        } else {
            format!("{name} has no score: the grader failed on {test}: {finding}")
        })
    }

    /// For each author with a score, one more than the number of higher scores.
    pub(super) fn ranks(&self) -> Vec<Option<usize>> {
        let score = |author: &AuthorResults| author.graded.as_ref()?.score.total;
        let mut scores = Vec::from_iter(self.authors.iter().filter_map(score));
        scores.sort_unstable_by(|a, b| b.partial_cmp(a).unwrap_or(Ordering::Equal));
        let rank = |score: Points| 1 + scores.partition_point(|&other| other > score);
        self.authors.iter().map(|author| score(author).map(rank)).collect()
    }

    /// Where a submission first failed, as in `wrong on 1.in`, with the index of that test.
    pub(super) fn first_failure(&self, author: &AuthorResults) -> Option<(usize, String)> {
        let (test, finding) = author.first_failure()?;
        let verdict = finding.verdict.name();
        Some(match finding.verdict {
            Verdict::CompileError => (test, verdict.to_owned()),
            _ => (test, format!("{verdict} on {}", printable(&self.tests[test]))),
        })
    }

    /// Who answers for each of `faults`, as the name of its record or suite.
    pub(super) fn party(fault: &Finding) -> &'static str {
        if fault.verdict.is_the_jurys() { "jury" } else { "grader" }
    }

    pub(super) fn graded(&self) -> impl Iterator<Item = (&AuthorResults, &Graded)> {
        self.authors.iter().filter_map(|author| Some((author, author.graded.as_ref()?)))
    }

    pub(super) fn is_graded(&self) -> bool {
        self.graded().next().is_some()
    }

    pub(super) fn has_runs(&self) -> bool {
        self.authors.iter().any(|author| author.peak_usage().is_some())
    }
}
