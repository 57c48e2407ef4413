//! A report as JUnit XML, for CI systems.

use maud::{Markup, PreEscaped, html};
use perfectplay_problem::text::printable;

use super::{FailingInput, Report};
use crate::score::Points;
use crate::{Finding, Verdict};

/// A suite for each author. A fault is a failure; what kept a test from being judged is an error.
pub(super) fn render(report: &Report) -> String {
    let faults_of = |party: &str| -> Vec<(&str, &Finding)> {
        let faults = report.faults.iter().filter(|fault| Report::party(fault) == party);
        faults.map(|fault| (fault.file.as_deref().unwrap_or(""), fault)).collect()
    };
    let document = html! {
        (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"))
        testsuites name="perfectplay" {
            @for author in &report.authors {
                @let cases = report.tests.iter().map(String::as_str).zip(&author.findings);
                @let score = author.graded.as_ref().and_then(|graded| graded.score.total);
                @let score = score.map(|score| (score, report.setup.judged_by()));
                @let smallest = author.graded.as_ref().and_then(|graded| graded.smallest_failure.as_ref());
                (suite(author.name().unwrap_or("answers"), &Vec::from_iter(cases), score, smallest))
            }
            @for party in ["jury", "grader"] {
                @let faults = faults_of(party);
                @if !faults.is_empty() { (suite(party, &faults, None, None)) }
            }
            @if let Some(test) = &report.stopped_at {
                @let stop = Finding::new(Verdict::Unsolved, "interrupted: the rest is not judged");
                (suite("interrupted", &[(test, &stop)], None, None))
            }
        }
        "\n"
    };
    document.into_string()
}

fn suite(
    name: &str,
    cases: &[(&str, &Finding)],
    score: Option<(Points, &str)>,
    smallest: Option<&FailingInput>,
) -> Markup {
    // XML has no way to write most control characters.
    let name = printable(name);
    let count = |is_counted: fn(Verdict) -> bool| {
        cases.iter().filter(|(_, finding)| is_counted(finding.verdict)).count()
    };
    let failures = count(Verdict::is_fault);
    let errors = count(|verdict| verdict.blame().is_some()) - failures;
    let skipped = count(|verdict| verdict == Verdict::Skipped);
    html! {
        "\n"
        testsuite name=(name) tests=(cases.len()) failures=(failures) errors=(errors)
            skipped=(skipped) {
            @if let Some((score, judged_by)) = score { properties {
                property name="score" value=(score) {}
                property name="judged_by" value=(judged_by) {}
            } }
            @for (test, finding) in cases {
                @let seconds = finding.usage.map(|usage| usage.time.as_secs_f64());
                @let (kind, message) = (finding.verdict.name(), finding.to_string());
                "\n"
                testcase name=(printable(test)) classname=(name)
                    time=[seconds.map(|seconds| format!("{seconds:.3}"))] {
                    @if finding.verdict.is_fault() {
                        failure type=(kind) message=(message) { (body(finding)) }
                    } @else if finding.verdict == Verdict::Skipped {
                        skipped message=(message) {}
                    } @else if finding.verdict != Verdict::Ok {
                        error type=(kind) message=(message) { (body(finding)) }
                    }
                }
            }
            @if let Some(failure) = smallest { system-out { (failure.to_text()) } }
        }
    }
}

/// GitLab shows only the body of a failure, so that repeats the message.
fn body(finding: &Finding) -> String {
    let dialogue = finding.shown_dialogue();
    let details = finding
        .evidence
        .as_deref()
        .into_iter()
        .chain(dialogue.iter().chain(&finding.stderr_tail).map(String::as_str));
    details.fold(finding.to_string(), |body, line| body + "\n" + line)
}
