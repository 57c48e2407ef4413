//! Values as a grid of colours: a game of two integers, or one of one wrapped at its period.

use maud::{Markup, html};
use perfectplay_problem::value_table::{FoundPeriod, Summary, ValueKind, ValueTable};

use super::axes::{Axis, fitting_labels, frame, round_numbers};
use super::bitmap::Bitmap;
use super::colours::{Colour, ColourScale};
use crate::cli::output::table::facts::{name, shown_cell};

/// The room for a grid, in pixels.
const WIDTH: usize = 900;
const HEIGHT: usize = 840;
const LARGEST_CELL: usize = 30;
/// The room that a cell needs for each character of its value.
const DIGIT_WIDTH: usize = 7;
const LEAST_LABELLED_CELL: usize = 17;
/// A grid with more rows or columns is sampled.
const MOST_PIXELS: usize = 512;
/// The side of the close-up of a large table.
const CORNER: usize = 31;
/// A short period is wrapped at a multiple, if it would take more rows than this.
const MOST_LABELLED_ROWS: usize = HEIGHT / LEAST_LABELLED_CELL;
const FEW_ROWS: usize = 24;

pub(super) fn of_square(table: &ValueTable, summary: &Summary) -> Markup {
    let (side, scale) = (table.to + 1, ColourScale::of(table.kind, summary));
    let corner = |len: usize| HeatGrid {
        table,
        stride: side,
        columns: len,
        rows: len,
        row_unit: 1,
        rise: 0,
        scale,
        names: [name(table, 1).to_owned(), name(table, 0).to_owned()],
    };
    let whole = corner(side);
    let mut bitmap = whole.bitmap();
    // Sampling would miss thin lines of losing positions, as in Wythoff's game.
    let is_marked = matches!(table.kind, ValueKind::Grundy | ValueKind::Wins | ValueKind::Outcome)
        && whole.mark(&mut bitmap, table.losing(), summary.losing, Colour::LOSING);
    html! {
        h2 { "Heat map" }
        @if whole.is_sampled() {
            p.caption {
                "One row and one column in " (step(side)) " are drawn"
                @if is_marked { ", and every losing position." } @else { "." }
            }
        }
        (whole.draw("Heat map", &bitmap, &html! {}))
        @if !whole.has_labels() && side > CORNER {
            @let near = corner(CORNER).rescaled();
            h2 { "The corner" }
            (near.draw("The corner of the heat map", &near.bitmap(), &html! {}))
        }
    }
}

/// Draws the first `len` states.
pub(super) fn wrapped(table: &ValueTable, len: usize, found: FoundPeriod) -> Markup {
    let FoundPeriod { preperiod, period, rise, .. } = found;
    let name = name(table, 0);
    let periods = if len <= period * MOST_LABELLED_ROWS {
        1
    } else {
        ((len.isqrt() * 5 / 4).min(MOST_PIXELS) / period).max(1)
    };
    let columns = periods * period;
    let grid = HeatGrid {
        table,
        stride: columns,
        columns: columns.min(len),
        rows: len.div_ceil(columns),
        row_unit: columns,
        rise: rise.saturating_mul(periods as i64),
        scale: ColourScale::covering(table.kind, (0..len).filter_map(|n| table.cell(n).ok())),
        names: [format!("{name} mod {columns}"), name.to_owned()],
    };
    let grid = if rise == 0 { grid } else { grid.rescaled() };
    let is_exception = |&n: &usize| {
        let later = n + (preperiod - n).next_multiple_of(columns);
        later < len && grid.value(n).is_some() && grid.value(n) != grid.value(later)
    };
    let exceptions = Vec::from_iter((0..preperiod.min(len)).filter(is_exception));
    let mut bitmap = grid.bitmap();
    let is_marked = !exceptions.is_empty()
        && grid.mark(&mut bitmap, exceptions.iter().copied(), exceptions.len(), Colour::EXCEPTION);
    let key = html! { @if is_marked { (Colour::EXCEPTION.key("differs from the period")) } };
    html! {
        h2 { "Wrapped at the period" }
        p.caption {
            @if periods == 1 { "Each row is one period" } @else { "Each row is " (periods) " periods" }
            ", so each column keeps its colour from " (name) " = " (preperiod) "."
            @if rise != 0 { " The colours leave out the rise from row to row." }
            @if step(grid.rows) > 1 { " One row in " (step(grid.rows)) " is drawn." }
            @if step(grid.columns) > 1 { " One column in " (step(grid.columns)) " is drawn." }
        }
        (grid.draw("Values wrapped at the period", &bitmap, &key))
    }
}

/// One in this many of `count` rows or columns is drawn. It is odd, so that both parities show.
fn step(count: usize) -> usize {
    count.div_ceil(MOST_PIXELS) | 1
}

struct HeatGrid<'a> {
    table: &'a ValueTable,
    /// How far the index in the table moves from one row to the next.
    stride: usize,
    columns: usize,
    rows: usize,
    /// The same for the label of a row.
    row_unit: usize,
    /// The same for the values, which are coloured without it.
    rise: i64,
    scale: ColourScale,
    /// Across, and down.
    names: [String; 2],
}

impl HeatGrid<'_> {
    /// The value that gives a state its colour.
    fn value(&self, index: usize) -> Option<i64> {
        let risen = self.rise.saturating_mul((index / self.stride) as i64);
        self.table.cell(index).ok().map(|value| value.saturating_sub(risen))
    }

    /// The place in the bitmap and the index in the table of each cell that is drawn.
    fn cells(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let rows = (0..self.rows).step_by(step(self.rows)).enumerate();
        rows.flat_map(move |(y, row)| {
            let start = row * self.stride;
            let indices = start..self.table.len().min(start + self.columns);
            let sampled = indices.step_by(step(self.columns)).enumerate();
            sampled.map(move |(x, index)| (x, y, index))
        })
    }

    /// With colours for its own values alone.
    fn rescaled(self) -> Self {
        let values = self.cells().filter_map(|(_, _, index)| self.value(index));
        Self { scale: ColourScale::covering(self.table.kind, values), ..self }
    }

    fn colour(&self, index: usize) -> Colour {
        match self.value(index) {
            // Less a rise, no value means a loss.
            Some(value) if self.rise != 0 => Colour::blue(self.scale.share(value)),
            value => self.scale.colour(value),
        }
    }

    fn label(&self, index: usize) -> String {
        shown_cell(self.table, index)
    }

    fn is_sampled(&self) -> bool {
        step(self.rows) > 1 || step(self.columns) > 1
    }

    fn bitmap(&self) -> Bitmap {
        let [width, height] = [self.columns, self.rows].map(|count| count.div_ceil(step(count)));
        let mut bitmap = Bitmap::new(width, height);
        for (x, y, index) in self.cells() {
            bitmap.set(x, y, self.colour(index));
        }
        bitmap
    }

    /// Colours the pixels of `count` states, unless they would cover much of a sampled picture.
    fn mark(
        &self,
        bitmap: &mut Bitmap,
        indices: impl Iterator<Item = usize>,
        count: usize,
        colour: Colour,
    ) -> bool {
        if self.is_sampled() && count > bitmap.width * bitmap.height / 8 {
            return false;
        }
        for index in indices {
            let (row, column) = (index / self.stride, index % self.stride);
            bitmap.set(column / step(self.columns), row / step(self.rows), colour);
        }
        true
    }

    /// The width and the height on the page of one pixel of the bitmap.
    fn cell_size(&self) -> (usize, usize) {
        let fitting =
            |room: usize, count: usize| (room / count.div_ceil(step(count))).clamp(1, LARGEST_CELL);
        let (width, height) = (fitting(WIDTH, self.columns), fitting(HEIGHT, self.rows));
        // A few long rows stay tall enough to see.
        if self.rows <= FEW_ROWS { (width, height) } else { (width.min(height), width.min(height)) }
    }

    fn has_labels(&self) -> bool {
        let (width, _) = self.cell_size();
        let fits = |(_, _, index)| self.label(index).len() * DIGIT_WIDTH + 2 <= width;
        width >= LEAST_LABELLED_CELL && self.cells().all(fits)
    }

    fn draw(&self, description: &str, bitmap: &Bitmap, more_keys: &Markup) -> Markup {
        let (cell_width, cell_height) = self.cell_size();
        let (width, height) = (bitmap.width * cell_width, bitmap.height * cell_height);
        let ticks = |count: usize, most: usize, cell: usize, unit: usize| {
            let places = round_numbers(0, count as i64 - 1, most).map(|place| place as usize);
            let tick =
                |place: usize| (place * cell / step(count) + cell / 2, (place * unit).to_string());
            places.map(tick).collect()
        };
        let (most_across, most_down) = if self.has_labels() {
            (fitting_labels(width, self.columns - 1), self.rows)
        } else {
            (fitting_labels(width, self.columns - 1).min(12), (height / 24).min(12))
        };
        let [across, down] = self.names.clone();
        let across = Axis {
            name: across,
            len: width,
            ticks: ticks(self.columns, most_across, cell_width, 1),
        };
        let ticks = ticks(self.rows, most_down, cell_height, self.row_unit);
        let down = Axis { name: down, len: height, ticks };
        let content = html! {
            (bitmap.image(width, height))
            @if self.has_labels() { g.cells { @for (x, y, index) in self.cells() {
                text x=(x * cell_width + cell_width / 2) y=(y * cell_height + cell_height / 2)
                    fill=(bitmap.get(x, y).ink()) { (self.label(index)) }
            } } }
        };
        html! {
            p.legend {
                @if self.rise == 0 { (self.scale.legend()) }
                (more_keys)
                @if !self.table.faults.is_empty() { (Colour::FAULT.key("no value")) }
            }
            (frame(description, &across, &down, &content))
        }
    }
}
