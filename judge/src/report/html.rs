//! A report as one web page, with no script and no outside resource.

use maud::{Markup, html};
use perfectplay_solver::text::printable;

use super::{AuthorResults, Report};
use crate::verdict::Usage;
use crate::{Finding, Verdict, web_page};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const FAULT_HEADINGS: [(&str, &str); 2] =
    [("jury", "Faults of the test set"), ("grader", "Tests that could not be judged")];

pub(super) fn render(report: &Report) -> String {
    let title = if report.is_graded() { "Grades" } else { "Test set check" };
    let content = html! {
        @if let Some(test) = &report.stopped_at {
            p.notice { "Interrupted at " (printable(test)) ": the rest is not judged." }
        }
        @if let Some(caveat) = report.setup.caveat() { p.notice { (caveat) } }
        @for warning in &report.warnings { p.notice { "Warning: " (warning) } }
        @for error in report.grader_errors() { p.notice { (error) } }
        @for (party, heading) in FAULT_HEADINGS {
            @let is_theirs = |fault: &&Finding| Report::party(fault) == party;
            @let faults = Vec::from_iter(report.faults.iter().filter(is_theirs));
            @if !faults.is_empty() {
                h2 { (heading) }
                ul.details { @for fault in faults { li { (detail(fault)) } } }
            }
        }
        @if report.is_graded() { (scores(report)) } @else {
            @for author in &report.authors { p { (author.summary()) } }
        }
        (grid(report))
        (failures(report))
    };
    web_page(title, POLICY, include_str!("page.css"), &content)
}

/// Shown with the colour, so that the grid can be read without it.
fn letter(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "·",
        Verdict::Wrong => "W",
        Verdict::Missing => "–",
        Verdict::TimeLimit => "T",
        Verdict::MemoryLimit => "M",
        Verdict::OutputLimit => "O",
        Verdict::RuntimeError => "R",
        Verdict::CompileError => "C",
        Verdict::Invalid => "I",
        Verdict::OverLimit => "L",
        Verdict::Unsolved => "U",
        Verdict::GraderError => "G",
        Verdict::Rules => "F",
        Verdict::Skipped => "s",
    }
}

fn anchor(author: usize, test: usize) -> String {
    format!("s{author}t{test}")
}

fn name_of(author: &AuthorResults) -> Markup {
    html! { (printable(author.name().unwrap_or("answers"))) }
}

fn scores(report: &Report) -> Markup {
    let has_runs = report.has_runs();
    html! {
        h2 { "Scores" }
        div.scroll { table.scores {
            thead { tr {
                th { "Submission" } th.number { "Score" }
                @for subtask in &report.subtasks {
                    th.number { (subtask.name) br; small { "of " (subtask.points) } }
                }
                @if has_runs { @for name in ["Time", "CPU", "Memory"] { th.number { (name) } } }
                th { "First failure" }
            } }
            tbody { @for (row, (author, graded)) in report.graded().enumerate() { tr {
                th { (name_of(author)) }
                td.number { b { (graded.score.cell()) } }
                @for (standing, subtask) in graded.score.standings.iter().zip(&report.subtasks) {
                    td.number.(standing.name()) { (standing.cell(subtask)) }
                }
                @let usage = author.peak_usage().map(Usage::cells).unwrap_or_default();
                @if has_runs { @for cell in usage { td.number { (cell) } } }
                td { @if let Some((test, finding)) = author.first_failure() {
                    a href={ "#" (anchor(row, test)) } {
                        (finding.verdict.name()) " on " (printable(&report.tests[test]))
                    }
                } }
            } } }
        } }
    }
}

fn grid(report: &Report) -> Markup {
    const LABEL_EVERY: usize = 10;
    html! {
        h2 { "Tests" }
        p.legend { @for verdict in Verdict::ALL {
            span { span.key.(verdict.name()) { (letter(verdict)) } (verdict.name()) }
        } }
        div.scroll { table.grid {
            thead { tr {
                th {}
                @for start in (0..report.tests.len()).step_by(LABEL_EVERY) {
                    th colspan=(LABEL_EVERY.min(report.tests.len() - start)) { (start + 1) }
                }
            } }
            tbody { @for (row, author) in report.authors.iter().enumerate() { tr {
                th { (name_of(author)) }
                @for (test, finding) in author.findings.iter().enumerate() {
                    @let verdict = finding.verdict;
                    @let name = printable(&report.tests[test]);
                    td.(verdict.name()) title={ (name) ": " (verdict.name()) } {
                        @if is_listed(report, verdict) {
                            a href={ "#" (anchor(row, test)) } { (letter(verdict)) }
                        } @else { (letter(verdict)) }
                    }
                }
            } } }
        } }
    }
}

/// In grades, the faults of the test set are listed once, not under every submission.
fn is_listed(report: &Report, verdict: Verdict) -> bool {
    verdict.is_fault() || (verdict != Verdict::Ok && !report.is_graded())
}

fn failures(report: &Report) -> Markup {
    let is_listed = |verdict: Verdict| is_listed(report, verdict);
    let failing =
        report.authors.iter().enumerate().filter(|(_, author)| author.count(is_listed) > 0);
    html! {
        @for (place, (row, author)) in failing.enumerate() {
            @if place == 0 { h2 { "Failures" } }
            details open {
                summary { b { (name_of(author)) } " " (author.summary()) }
                ul.details { @for (test, finding) in author.findings.iter().enumerate() {
                    @if is_listed(finding.verdict) {
                        li id=(anchor(row, test)) {
                            b { (printable(&report.tests[test])) } br; (detail(finding))
                        }
                    }
                } }
            }
        }
    }
}

fn detail(finding: &Finding) -> Markup {
    html! {
        span.tag.(finding.verdict.name()) { (finding.verdict.name()) } " " (finding.to_string())
        @if let Some([time, cpu, memory]) = finding.usage.map(Usage::cells) {
            " " small { "(" (time) ", " (cpu) " of CPU, " (memory) ")" }
        }
        @if let Some(evidence) = &finding.evidence { br; em { (evidence) } }
        @if !finding.stderr_tail.is_empty() { pre { (finding.stderr_tail.join("\n")) } }
    }
}
