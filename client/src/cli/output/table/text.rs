//! A table for a terminal: its lines fit the width, and a large table is abridged.

use std::ops::Range;

use perfectplay_problem::value_table::{Summary, ValueTable};
use textwrap::core::display_width;
use textwrap::{Options, fill};

use super::facts::{facts, name, shown, shown_cell, subject};

const LABEL_WIDTH: usize = 10;
/// A longer table of one integer shows only its first and last rows.
const MOST_ROWS: usize = 60;
const FIRST_ROWS: usize = 10;
const LAST_ROWS: usize = 3;
/// A larger table of two integers shows only its corner.
const LARGEST_SIDE: usize = 61;

pub(super) fn render(title: &str, table: &ValueTable, width: usize) -> String {
    let summary = table.summary();
    let heading = fill(&format!("{title}: {}", subject(table)), width);
    let mut text = format!("{heading}\n\n{}\n", grid(table, &summary, width));
    // The facts come last, so that they stay on the screen.
    let indent = " ".repeat(LABEL_WIDTH);
    for (label, fact) in facts(table, &summary) {
        let label = format!("{label:LABEL_WIDTH$}");
        text += &fill(&fact, Options::new(width).initial_indent(&label).subsequent_indent(&indent));
        text += "\n";
    }
    text
}

pub(super) fn grid(table: &ValueTable, summary: &Summary, width: usize) -> String {
    if table.is_square() { square(table, width) } else { sequence(table, summary, width) }
}

/// Rows of consecutive states. A short period lines up in the columns.
fn sequence(table: &ValueTable, summary: &Summary, width: usize) -> String {
    let (len, corner) = (table.len(), name(table, 0));
    let label_width = display_width(corner).max((len - 1).to_string().len());
    let width_of = |value| shown(table.kind, value).len();
    let extremes = [summary.smallest, summary.largest].into_iter().flatten();
    let exact = (0..len)
        .filter_map(|index| table.exact(index))
        .map(|exact| display_width(&exact.short))
        .max();
    let cell_width = exact
        .into_iter()
        .chain(extremes.filter(|_| exact.is_none()).map(|extreme| width_of(extreme.value)))
        .fold(2, usize::max);
    let layout = TextLayout { table, label_width, cell_width };
    let fitting = layout.fitting_columns(width);
    let columns = match table.period {
        Some(found) if (2..=fitting).contains(&found.period) => {
            found.period * (fitting.min(20) / found.period).max(1)
        }
        _ => [20, 10, 5].into_iter().find(|&columns| columns <= fitting).unwrap_or(fitting),
    };
    let rows = len.div_ceil(columns);
    let lines = |rows: Range<usize>| -> String {
        let starts = rows.map(|row| row * columns);
        starts.map(|start| layout.row(start, start..len.min(start + columns))).collect()
    };
    let heading = layout.heading(corner, 0..columns.min(len));
    if rows <= MOST_ROWS {
        return heading + &lines(0..rows);
    }
    let (first, last) = (lines(0..FIRST_ROWS), lines(rows - LAST_ROWS..rows));
    let note = fill("Rows are left out; --format csv has every value.", width);
    format!("{heading}{first}{:>label_width$} |\n{last}{note}\n", "…")
}

/// A row for each value of the first integer, in as many blocks as the columns need.
fn square(table: &ValueTable, width: usize) -> String {
    let side = table.to + 1;
    let corner = format!("{}\\{}", name(table, 0), name(table, 1));
    let indices = |a: usize, columns: &Range<usize>| {
        a * side + columns.start..table.len().min(a * side + columns.end)
    };
    let near = 0..side.min(LARGEST_SIDE);
    let cells = near.clone().flat_map(|a| indices(a, &near));
    let widths = cells.map(|index| display_width(&shown_cell(table, index)));
    let cell_width = widths.fold((near.end - 1).to_string().len(), usize::max);
    let layout = TextLayout { table, label_width: display_width(&corner), cell_width };
    let fitting = layout.fitting_columns(width);
    let shown_side = if side <= LARGEST_SIDE { side } else { fitting.min(LARGEST_SIDE) };
    let block = |start: usize| {
        let columns = start..shown_side.min(start + fitting);
        let rows = (0..shown_side).map(|a| (a, indices(a, &columns)));
        let rows = rows.filter(|(_, cells)| !cells.is_empty());
        let lines: String = rows.map(|(a, cells)| layout.row(a, cells)).collect();
        layout.heading(&corner, columns) + &lines
    };
    let blocks = Vec::from_iter((0..shown_side).step_by(fitting).map(block)).join("\n");
    if shown_side == side {
        return blocks;
    }
    let note = fill("This is the corner; --format csv has every value, and html a picture.", width);
    format!("{blocks}{note}\n")
}

struct TextLayout<'a> {
    table: &'a ValueTable,
    label_width: usize,
    cell_width: usize,
}

impl TextLayout<'_> {
    fn fitting_columns(&self, width: usize) -> usize {
        (width.saturating_sub(self.label_width + " |".len()) / (self.cell_width + 1)).max(1)
    }

    fn heading(&self, corner: &str, columns: Range<usize>) -> String {
        let rule = "-".repeat(columns.len() * (self.cell_width + 1));
        let numbers = self.line(corner, columns.map(|column| column.to_string()));
        format!("{numbers}{}+{rule}\n", "-".repeat(self.label_width + 1))
    }

    fn row(&self, label: usize, indices: Range<usize>) -> String {
        let cells = indices.map(|index| shown_cell(self.table, index));
        self.line(&label.to_string(), cells)
    }

    fn line(&self, label: &str, cells: impl Iterator<Item = String>) -> String {
        let cell_width = self.cell_width;
        // `format!` would count characters, and some take two columns.
        let padding = " ".repeat(self.label_width - display_width(label));
        let cells: String = cells.map(|cell| format!(" {cell:>cell_width$}")).collect();
        format!("{padding}{label} |{cells}\n")
    }
}
