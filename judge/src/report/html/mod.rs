//! A report as one web page, with no script and no outside resource.

mod failures;
mod grid;
mod page;
mod scores;

use std::time::Duration;

use maud::{Markup, html};
use perfectplay_problem::text::printable;

use self::failures::{detail, failures};
use self::grid::{grid, own_grid};
use self::page::{Page, name_of};
use self::scores::{own_scores, scores};
use super::Report;
use crate::{Finding, web_page};

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";
const STYLE: &str = include_str!("page.css");
const FAULT_HEADINGS: [(&str, &str); 2] =
    [("jury", "Faults of the test set"), ("grader", "Tests that could not be judged")];

pub(super) fn render(report: &Report) -> String {
    let mut rows = Vec::from_iter(report.ranks().into_iter().zip(&report.authors));
    rows.sort_by_key(|(rank, _)| rank.unwrap_or(usize::MAX));
    let page = Page { report, rows };
    let content = html! {
        @if report.is_graded() { (setup(report, None)) }
        @for error in report.grader_errors() { p.notice { (error) } }
        @if let Some(test) = &report.stopped_at {
            p.notice { "Interrupted at " (printable(test)) ": the rest is not judged." }
        }
        @for line in report.declarations() { p.notice { (line) } }
        @for warning in &report.warnings { p.notice { "Warning: " (warning) } }
        @for (party, heading) in FAULT_HEADINGS {
            @let is_theirs = |fault: &&Finding| Report::party(fault) == party;
            @let faults = Vec::from_iter(report.faults.iter().filter(is_theirs));
            @if !faults.is_empty() {
                h2 { (heading) }
                ul.details { @for fault in faults { li { (detail(fault)) } } }
            }
        }
        @if report.is_graded() { (scores(&page)) } @else {
            @for author in &report.authors { p { (author.summary()) } }
        }
        (grid(&page))
        (failures(&page))
    };
    web_page(if report.is_graded() { "Grades" } else { "Test set check" }, POLICY, STYLE, &content)
}

/// The page of a report's only submission. It runs down and not across, to fit a phone.
pub(super) fn render_handout(report: &Report) -> String {
    let (author, graded) = report.graded().next().expect("a handout has one submission");
    let page = Page { report, rows: vec![(None, author)] };
    let content = html! {
        (setup(report, graded.own_time_limit))
        @if let Some(error) = report.grader_error(author).filter(|_| graded.is_unstartable) {
            p.notice { (error) }
        } @else if graded.score.total.is_none() {
            p.notice { "There is no score yet, since some tests are missing or could not be judged." }
        }
        (own_scores(report, author, graded))
        (own_grid(&page, author))
        (failures(&page))
    };
    web_page(&format!("Results of {}", name_of(author)), POLICY, STYLE, &content)
}

fn setup(report: &Report, own_time_limit: Option<Duration>) -> Markup {
    html! {
        dl.setup { @for (term, value) in report.setup.facts(own_time_limit) { dt { (term) } dd { (value) } } }
        @if let Some(caveat) = report.setup.caveat() { p.notice { (caveat) } }
    }
}
