//! A table as one web page, with no script and no outside resource. Its size is bounded, because
//! a large table is drawn as a bitmap.

mod axes;
mod bitmap;
mod colours;
mod heat_map;
mod plot;

use maud::html;
use perfectplay_judge::web_page;
use perfectplay_problem::value_table::ValueTable;

use super::facts::{facts, subject};
use super::text;
use super::trouble::fault_lines;

const GRID_WIDTH: usize = 110;
const DRAWN_PERIODS: usize = 12;
const LEAST_DRAWN: usize = 120;
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; img-src data:";

pub(super) fn render(title: &str, table: &ValueTable) -> String {
    let summary = table.summary();
    let content = html! {
        p { (subject(table)) }
        @for line in fault_lines(table) { p.notice { (line) } }
        dl { @for (label, fact) in facts(table, &summary) { dt { (label) } dd { (fact) } } }
        @if table.is_square() {
            (heat_map::of_square(table, &summary))
        } @else {
            @let len = drawn_len(table);
            (plot::draw(table, len))
            @if let Some(found) = table.period { (heat_map::wrapped(table, len, found)) }
            h2 { "Values" }
            pre { (text::grid(table, &summary, GRID_WIDTH)) }
        }
    };
    web_page(title, POLICY, include_str!("page.css"), &content)
}

/// How many states of one integer the pictures show. More periods would only blur them.
fn drawn_len(table: &ValueTable) -> usize {
    let Some(found) = table.period else { return table.len() };
    let repeated = (DRAWN_PERIODS * found.period).max(found.preperiod / 2);
    let enough = (found.preperiod + repeated).max(LEAST_DRAWN);
    table.len().min(enough.next_multiple_of(found.period))
}
