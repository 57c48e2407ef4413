//! The tables of scores.

use maud::{Markup, html};

use super::page::{Page, anchor, name_of};
use crate::report::{AuthorResults, Graded, Report};
use crate::verdict::Usage;

/// That of one submission, with a row for each subtask.
pub(super) fn own_scores(report: &Report, author: &AuthorResults, graded: &Graded) -> Markup {
    html! {
        h2 { "Score: " (graded.score.cell()) }
        p {
            (author.summary())
            @if let Some(language) = &graded.language { br; "Language: " (language) }
        }
        table.scores.own {
            thead { tr { th { "Subtask" } th.number { "Points" } th.number { "Of" } } }
            tbody { @for (standing, subtask) in graded.score.standings.iter().zip(&report.subtasks) { tr {
                th { (subtask.name) }
                td.number.(standing.name()) { (standing.cell()) }
                td.number { @if let Some(most) = subtask.most { (most) } }
            } } }
        }
    }
}

pub(super) fn scores(Page { report, rows }: &Page) -> Markup {
    let has_ranks = rows.iter().any(|(rank, _)| rank.is_some());
    let has_runs = rows.iter().any(|(_, author)| author.peak_usage().is_some());
    let graded = Vec::from_iter(
        rows.iter().filter_map(|&(rank, author)| Some((rank, author, author.graded.as_ref()?))),
    );
    let has_languages = graded.iter().any(|(_, _, graded)| graded.language.is_some());
    html! {
        h2 { "Scores" }
        div.scroll { table.scores {
            thead { tr {
                @if has_ranks { th.number { "Rank" } }
                th { "Submission" }
                @if has_languages { th { "Language" } }
                th.number { "Score" }
                @for subtask in &report.subtasks {
                    th.number { (subtask.name) @if let Some(most) = subtask.most { br; small { "of " (most) } } }
                }
                @if has_runs { @for name in ["Time", "CPU", "Memory"] { th.number { (name) } } }
                th { "First failure" }
            } }
            tbody { @for (row, &(rank, author, graded)) in graded.iter().enumerate() { tr {
                @if has_ranks { td.number { @if let Some(rank) = rank { (rank) } } }
                th { (name_of(author)) }
                @if has_languages { td {
                    (graded.language.as_deref().unwrap_or_default())
                    @if let Some(limit) = graded.own_time_limit { " " small { (format!("{limit:?} a run")) } }
                } }
                td.number { b { (graded.score.cell()) } }
                @for standing in &graded.score.standings {
                    td.number.(standing.name()) { (standing.cell()) }
                }
                @let usage = author.peak_usage().map(Usage::cells).unwrap_or_default();
                @if has_runs { @for cell in usage { td.number { (cell) } } }
                td { @if let Some((test, failure)) = report.first_failure(author) {
                    @let verdict = author.findings[test].verdict;
                    a href={ "#" (anchor(row, test, verdict)) } title=(failure) {
                        (verdict.name()) @if !graded.is_unstartable { " on test " (test + 1) }
                    }
                } }
            } } }
        } }
    }
}
