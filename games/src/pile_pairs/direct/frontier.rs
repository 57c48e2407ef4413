//! Computes the Grundy table's rows, a band at a time.
//!
//! The pair (a, b) with a ≥ b is the cell in row 2a+b and column a+2b. A move lowers one of those
//! two numbers and keeps the other, so a cell's value is the least one missing from the earlier
//! part of its row and its column; and by symmetry, column c continues row c.

use std::ops::Range;

use super::line::ValuesOnLine;
use crate::CoreBudget;
use crate::pile_pairs::nimber::Nimber;

/// The parts of this many columns that scans touch fit the first-level cache.
const TILE_COLUMNS: usize = 256;
/// Below this many cells in a band, a helper thread costs more than it saves.
const PARALLEL_CELLS: usize = 200_000;

/// The cells of one row. That of (a, b) is at index ⌊b/2⌋.
pub(super) type Cells = Box<[Nimber]>;

/// The lines that later rows will cross. Line `n` is `lines[n % 3][n / 3]`: a row and a column
/// meet only if their numbers add up to a multiple of 3, so each row reads one of the three lists.
#[derive(Default)]
pub(super) struct Frontier {
    lines: [Vec<ValuesOnLine>; 3],
}

/// A row in the making.
struct OpenRow {
    number: usize,
    line: ValuesOnLine,
    cells: Vec<Nimber>,
}

impl OpenRow {
    fn new(number: usize, row_limit: usize) -> Self {
        // A value is at most the number of moves, (row + column) / 6, and a column ends at the row
        // of twice its number.
        let largest = (number + row_limit.min(2 * number)) / 6;
        let len = (number + 3 - first_column(number)) / 3;
        Self { number, line: ValuesOnLine::new(largest), cells: Vec::with_capacity(len) }
    }

    #[inline]
    fn cross(&mut self, column: &mut ValuesOnLine) {
        self.cells.push(self.line.claim_mex(column));
    }

    fn next_column(&self) -> usize {
        first_column(self.number) + 3 * self.cells.len()
    }
}

/// A row's columns are three apart, from this one up to its own number.
fn first_column(row: usize) -> usize {
    row / 2 + 2 * (row % 2)
}

impl Frontier {
    /// The number of the next row.
    pub(super) fn len(&self) -> usize {
        self.lines.iter().map(Vec::len).sum()
    }

    pub(super) fn bytes(&self) -> usize {
        self.lines.iter().flatten().map(|line| size_of::<ValuesOnLine>() + line.bytes()).sum()
    }

    /// Computes the rows from the next one up to `end`, of a table that stops at `row_limit`.
    pub(super) fn advance(
        &mut self,
        end: usize,
        row_limit: usize,
        cores: &CoreBudget,
    ) -> Vec<Cells> {
        let band = self.len()..end;
        let mut rows = self.cross_earlier_columns(band.clone(), row_limit, cores);
        rows.sort_unstable_by_key(|row| row.number);
        let cells = rows.into_iter().map(|row| self.finish(row)).collect();
        for ended in band.start / 2..band.end / 2 {
            self.lines[ended % 3][ended / 3] = ValuesOnLine::default();
        }
        cells
    }

    /// Nearly all of the work: three parts that share no line.
    fn cross_earlier_columns(
        &mut self,
        band: Range<usize>,
        limit: usize,
        cores: &CoreBudget,
    ) -> Vec<OpenRow> {
        let part = |residue: usize, columns: &mut [ValuesOnLine]| {
            let numbers = band.clone().filter(|number| number % 3 == residue);
            let mut rows: Vec<OpenRow> =
                numbers.map(|number| OpenRow::new(number, limit)).collect();
            cross_by_tiles(&mut rows, columns);
            rows
        };
        let [zeros, ones, twos] = &mut self.lines;
        let (mut first, mut second, mut third) =
            (|| part(0, zeros), || part(1, twos), || part(2, ones));
        let ((first, second), third) = if band.len() * band.start / 6 < PARALLEL_CELLS {
            ((first(), second()), third())
        } else {
            cores.join(|| cores.join(first, second), third)
        };
        first.into_iter().chain(second).chain(third).collect()
    }

    /// Crosses the columns that began in this band, and keeps the row's line as a column.
    fn finish(&mut self, mut row: OpenRow) -> Cells {
        for column in (row.next_column()..row.number).step_by(3) {
            row.cross(&mut self.lines[column % 3][column / 3]);
        }
        if row.next_column() == row.number {
            // Equal piles: the row meets its own mirror image.
            row.cross(&mut row.line.clone());
        }
        self.lines[row.number % 3].push(row.line);
        row.cells.into()
    }
}

/// A few columns at a time serve every row of the band, so that they stay in cache.
fn cross_by_tiles(rows: &mut [OpenRow], columns: &mut [ValuesOnLine]) {
    let first = rows.first().map_or(columns.len(), |row| row.next_column() / 3);
    for start in (first..columns.len()).step_by(TILE_COLUMNS) {
        let end = columns.len().min(start + TILE_COLUMNS);
        for OpenRow { line, cells, number } in &mut *rows {
            let tile = &mut columns[(first_column(*number) / 3).clamp(start, end)..end];
            cells.extend(tile.iter_mut().map(|column| line.claim_mex(column)));
        }
    }
}
