//! A report as records, for JSON Lines and CSV.

use std::borrow::Cow;

use serde::Serialize;

use super::{AuthorResults, FailingInput, Report};
use crate::score::Points;
use crate::verdict::Usage;
use crate::{Finding, Verdict};

/// One line of a report. Every type of record has the same fields, so that they fit one CSV table.
/// The names and their order are released, and docs/grading.md describes them.
#[derive(Clone, Default, Serialize)]
pub struct ReportRecord<'a> {
    #[serde(rename = "type")]
    kind: &'static str,
    submission: Option<&'a str>,
    test: Option<&'a str>,
    verdict: Option<&'static str>,
    score: Option<Points>,
    tests: Option<usize>,
    passed: Option<usize>,
    subtasks: Option<SubtaskList<'a>>,
    file: Option<&'a str>,
    line: Option<u64>,
    column: Option<u64>,
    case: Option<u64>,
    expected: Option<&'a str>,
    found: Option<&'a str>,
    message: Option<String>,
    evidence: Option<&'a str>,
    seconds: Option<f64>,
    memory_bytes: Option<u64>,
    cpu_seconds: Option<f64>,
    stderr: Option<String>,
    language: Option<&'a str>,
    judged_by: Option<&'static str>,
    input: Option<Cow<'a, str>>,
    smallest: Option<bool>,
    runs: Option<u32>,
    failures: Option<u32>,
    declared: Option<&'a str>,
    as_declared: Option<bool>,
    dialogue: Option<String>,
}

#[derive(Clone, Serialize)]
#[serde(untagged)]
enum SubtaskList<'a> {
    Full(Vec<SubtaskResult<'a>>),
    Statuses(Vec<&'static str>),
}

#[derive(Clone, Serialize)]
struct SubtaskResult<'a> {
    name: &'a str,
    status: &'static str,
    points: Points,
}

impl<'a> ReportRecord<'a> {
    /// The same record with only the status of each subtask, since a cell of CSV holds no objects.
    pub fn with_bare_statuses(&self) -> Self {
        let mut record = self.clone();
        if let Some(SubtaskList::Full(listed)) = &self.subtasks {
            let statuses = listed.iter().map(|result| result.status).collect();
            record.subtasks = Some(SubtaskList::Statuses(statuses));
        }
        record
    }

    fn new(kind: &'static str, usage: Option<Usage>) -> Self {
        Self {
            kind,
            seconds: usage.map(|usage| usage.time.as_secs_f64()),
            memory_bytes: usage.map(|usage| usage.memory),
            cpu_seconds: usage.map(|usage| usage.cpu.as_secs_f64()),
            ..Self::default()
        }
    }

    pub(super) fn by(self, submission: &'a str) -> Self {
        Self { submission: Some(submission), ..self }
    }

    /// Unlike in other records, `expected` and `found` are whole outputs.
    pub(super) fn of_failure(submission: &'a str, failure: &'a FailingInput) -> Self {
        Self {
            input: Some(String::from_utf8_lossy(&failure.sample.text)),
            expected: Some(failure.expected.trim_end()),
            found: Some(failure.finding.output.trim_end()),
            evidence: failure.reason.as_deref(),
            smallest: Some(failure.is_smallest),
            runs: Some(failure.runs),
            failures: Some(failure.failures),
            ..Self::of_finding("failure", &failure.finding).by(submission)
        }
    }

    pub(super) fn of_finding(kind: &'static str, finding: &'a Finding) -> Self {
        let unless_empty = |text: String| if text.is_empty() { None } else { Some(text) };
        Self {
            verdict: Some(finding.verdict.name()),
            file: finding.file.as_deref(),
            line: finding.location.map(|at| at.line),
            column: finding.location.map(|at| at.column),
            case: finding.case,
            expected: finding.expected.as_deref(),
            found: finding.found.as_deref(),
            message: unless_empty(finding.message.clone()),
            evidence: finding.evidence.as_deref(),
            dialogue: unless_empty(finding.dialogue.join("\n"))
                .filter(|_| finding.verdict.is_fault()),
            stderr: unless_empty(finding.stderr_tail.join("\n")),
            ..Self::new(kind, finding.usage)
        }
    }

    fn summary_of(report: &'a Report, author: &'a AuthorResults) -> Self {
        let mut record = Self {
            submission: author.name(),
            tests: Some(author.findings.len()),
            passed: Some(author.count(|verdict| verdict == Verdict::Ok)),
            message: Some(author.summary()),
            ..Self::new("summary", author.peak_usage())
        };
        if let Some(graded) = &author.graded {
            let standings = graded.score.standings.iter().zip(&report.subtasks);
            let listed = standings.map(|(standing, subtask)| SubtaskResult {
                name: &subtask.name,
                status: standing.name(),
                points: standing.points(),
            });
            record.subtasks = Some(SubtaskList::Full(listed.collect()));
            record.language = graded.language.as_deref();
            record.judged_by = Some(report.setup.judged_by());
            record.declared = graded.declaration.as_ref().map(|declaration| &declaration.name[..]);
            record.as_declared = graded.is_as_declared();
            record.message = graded.surprise().or(record.message);
            record.score = graded.score.total;
        }
        record
    }
}

pub(super) fn records(report: &Report) -> impl Iterator<Item = ReportRecord<'_>> {
    let tests = report.authors.iter().flat_map(|author| {
        report.tests.iter().zip(&author.findings).map(|(test, finding)| ReportRecord {
            submission: author.name(),
            test: Some(test),
            ..ReportRecord::of_finding("test", finding)
        })
    });
    let smallest = report.graded().filter_map(|(_, graded)| {
        Some(ReportRecord::of_failure(&graded.name, graded.smallest_failure.as_ref()?))
    });
    let stop = report
        .stopped_at
        .as_deref()
        .map(|test| ReportRecord { test: Some(test), ..ReportRecord::new("interrupted", None) });
    let faults =
        report.faults.iter().map(|fault| ReportRecord::of_finding(Report::party(fault), fault));
    let warnings = report.warnings.iter().map(|warning| ReportRecord {
        message: Some(warning.clone()),
        ..ReportRecord::new("warning", None)
    });
    let summaries = report.authors.iter().map(|author| ReportRecord::summary_of(report, author));
    tests.chain(smallest).chain(stop).chain(faults).chain(warnings).chain(summaries)
}
