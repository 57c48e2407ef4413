//! Each submission's failures, with those of one kind folded under the first.

use std::collections::HashMap;

use maud::{Markup, html};
use perfectplay_problem::text::{counted, printable};

use super::page::{Page, anchor, name_of};
use crate::report::{AuthorResults, FailingInput, excerpt};
use crate::verdict::Usage;
use crate::{Finding, Verdict};

pub(super) fn failures(page: &Page) -> Markup {
    let is_failing = |author: &AuthorResults| author.count(|verdict| page.is_listed(verdict)) > 0;
    let failing = page.rows.iter().map(|row| row.1).enumerate().filter(|row| is_failing(row.1));
    html! {
        @for (place, (row, author)) in failing.enumerate() {
            @if place == 0 { h2 { "Failures" } }
            details open {
                summary { b { (name_of(author)) } " " (author.summary()) }
                ul.details {
                    @let graded = author.graded.as_ref();
                    @if let Some(failure) = graded.and_then(|graded| graded.smallest_failure.as_ref()) {
                        li.smallest { (smallest(failure)) }
                    }
                    @for tests in alike(page, author) { (group(page, row, author, &tests)) }
                }
            }
        }
    }
}

/// The failed tests in groups of one verdict, and for crashes of one cause. Each of the jury's wrong
/// answers must be mended on its own, so those are not grouped.
fn alike(page: &Page, author: &AuthorResults) -> Vec<Vec<usize>> {
    let (mut groups, mut by_kind) = (Vec::<Vec<usize>>::new(), HashMap::new());
    for (test, finding) in author.findings.iter().enumerate() {
        if !page.is_listed(finding.verdict) {
            continue;
        }
        let cause = match finding.verdict {
            Verdict::RuntimeError => finding.message.replace(|c: char| c.is_ascii_digit(), ""),
            _ => String::new(),
        };
        let group = match author.graded {
            Some(_) => *by_kind.entry((finding.verdict.name(), cause)).or_insert(groups.len()),
            None => groups.len(),
        };
        if group == groups.len() {
            groups.push(Vec::new());
        }
        groups[group].push(test);
    }
    groups
}

fn group(page: &Page, row: usize, author: &AuthorResults, tests: &[usize]) -> Markup {
    let first = &author.findings[tests[0]];
    if first.verdict == Verdict::CompileError {
        return html! { li id=(anchor(row, tests[0], first.verdict)) { (detail(first)) } };
    }
    let item = |test: usize| {
        let finding = &author.findings[test];
        let input = page
            .report
            .previews
            .get(test)
            .map(|preview| excerpt(&preview.start))
            .unwrap_or_default();
        let is_repeat = test != tests[0] && finding.stderr_tail == first.stderr_tail;
        let stderr = if is_repeat { &[][..] } else { &finding.stderr_tail };
        html! { li id=(anchor(row, test, finding.verdict)) {
            b { (printable(&page.report.tests[test])) } br; (heading(finding))
            div.parts { (part("input", &input)) (part("dialogue", &finding.shown_dialogue())) (part("standard error", stderr)) }
        } }
    };
    html! {
        (item(tests[0]))
        @if tests.len() > 1 { li { details {
            summary { (counted(tests.len() - 1, "more test")) " like this" }
            ul.details { @for &test in &tests[1..] { (item(test)) } }
        } } }
    }
}

fn smallest(failure: &FailingInput) -> Markup {
    html! {
        b { "The smallest failing input found" } br; (heading(&failure.finding))
        div.parts { @for (label, lines) in failure.parts() { (part(label, &lines)) } }
        @for caveat in failure.caveats() { p { em { (caveat) } } }
    }
}

pub(super) fn detail(finding: &Finding) -> Markup {
    html! {
        (heading(finding))
        @if !finding.stderr_tail.is_empty() { pre { (finding.stderr_tail.join("\n")) } }
    }
}

fn heading(finding: &Finding) -> Markup {
    html! {
        span.tag.(finding.verdict.name()) { (finding.verdict.name()) } " " (finding.to_string())
        @if let Some([time, cpu, memory]) = finding.usage.map(Usage::cells) {
            " " small { "(" (time) ", " (cpu) " of CPU, " (memory) ")" }
        }
        @if let Some(evidence) = &finding.evidence { br; em { (evidence) } }
    }
}

fn part(label: &str, lines: &[String]) -> Markup {
    html! { @if !lines.is_empty() { div { small { (label) } pre { (lines.join("\n")) } } } }
}
