//! The grid of submissions by tests.

use maud::{Markup, html};
use perfectplay_problem::text::printable;

use super::page::{Page, anchor, name_of};
use crate::report::AuthorResults;
use crate::{Finding, Verdict};

const LABEL_EVERY: usize = 10;

/// Shown with the colour, so that the grid can be read without it.
fn letter(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Ok => "·",
        Verdict::Wrong => "W",
        Verdict::Partial => "P",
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

pub(super) fn grid(page: &Page) -> Markup {
    let Page { report, rows } = page;
    html! {
        (heading(page))
        div.scroll { table.grid {
            thead { tr {
                th {}
                @for start in (0..report.tests.len()).step_by(LABEL_EVERY) {
                    th colspan=(LABEL_EVERY.min(report.tests.len() - start)) { (start + 1) }
                }
            } }
            tbody { @for (row, (_, author)) in rows.iter().enumerate() { tr {
                th { (name_of(author)) }
                @for (test, &Finding { verdict, .. }) in author.findings.iter().enumerate() {
                    td.(verdict.name()) title=(title(page, test, verdict)) { (mark(page, row, test, verdict)) }
                }
            } } }
        } }
    }
}

/// The tests of a page's only submission, in as many lines as they need.
pub(super) fn own_grid(page: &Page, author: &AuthorResults) -> Markup {
    html! {
        (heading(page))
        div.tiles { @for (test, &Finding { verdict, .. }) in author.findings.iter().enumerate() {
            span.(verdict.name()) title=(title(page, test, verdict)) { (test + 1) " " (mark(page, 0, test, verdict)) }
        } }
    }
}

fn heading(page: &Page) -> Markup {
    let occurs = |verdict: &Verdict| {
        page.rows.iter().any(|(_, author)| author.count(|other| other == *verdict) > 0)
    };
    html! {
        h2 { "Tests" }
        p.legend { @for verdict in Verdict::ALL.into_iter().filter(occurs) {
            span { span.key.(verdict.name()) { (letter(verdict)) } (verdict.name()) }
        } }
    }
}

fn title(page: &Page, test: usize, verdict: Verdict) -> String {
    format!("{}: {}", printable(&page.report.tests[test]), verdict.name())
}

fn mark(page: &Page, row: usize, test: usize, verdict: Verdict) -> Markup {
    html! {
        @if page.is_listed(verdict) {
            a href={ "#" (anchor(row, test, verdict)) } { (letter(verdict)) }
        } @else { (letter(verdict)) }
    }
}
