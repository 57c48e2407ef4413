//! Draws words and grids, as the indices of their letters.

use perfectplay_problem::Rng;

use super::distinct::draw_distinct;
use crate::rules::problem::generate::recipe::Style;

#[derive(Clone, Copy)]
enum Pattern {
    Random,
    Uniform,
    /// One letter, but for a few cells.
    Sparse,
    /// A short pattern that repeats along the diagonals, as a chessboard's does.
    Periodic,
    RowStripes,
    ColumnStripes,
    /// Most cells copy the one to their left or above them.
    Patches,
    Mirrored,
    /// The same when it is turned by a half.
    Turned,
    Framed,
    Sorted,
}

use Pattern::{
    ColumnStripes, Framed, Mirrored, Patches, Periodic, Random, RowStripes, Sorted, Sparse, Turned,
    Uniform,
};

const STYLES: [Pattern; 11] = [
    Random,
    Uniform,
    Sparse,
    Periodic,
    RowStripes,
    ColumnStripes,
    Patches,
    Mirrored,
    Turned,
    Framed,
    Sorted,
];

/// Cells with these `letters`, row by row. With no style, all have the first.
pub(super) fn draw(
    rng: &mut Rng,
    letters: &[i64],
    [rows, columns]: [usize; 2],
    style: Option<Style>,
) -> Vec<i64> {
    let Some(style) = style else { return vec![letters[0]; rows * columns] };
    // Each grid has its own frequencies, so that some are nearly empty and some nearly full.
    let mut total = 0;
    let totals = Vec::from_iter(letters.iter().map(|_| {
        total += rng.draw(1..=10).pow(2);
        total
    }));
    let len = rows * columns;
    let mut cells = Vec::from_iter((0..len).map(|_| {
        let drawn = rng.draw(1..=total);
        letters[totals.partition_point(|&total| total < drawn)]
    }));
    let (pattern, ground) = (style.among(&STYLES), rng.pick(letters));
    let motif = Vec::from_iter((0..rng.draw(2..=4)).map(|_| rng.pick(letters)));
    for cell in 0..len {
        let (row, column) = (cell / columns, cell % columns);
        cells[cell] = match pattern {
            Uniform => ground,
            Sparse if rng.index(len.max(3)) >= 2 => ground,
            Periodic => motif[(row + column) % motif.len()],
            RowStripes => motif[row % motif.len()],
            ColumnStripes => motif[column % motif.len()],
            Patches if row > 0 && rng.index(5) < 2 => cells[cell - columns],
            Patches if column > 0 && !rng.one_in(4) => cells[cell - 1],
            Mirrored => cells[cell - column + column.min(columns - 1 - column)],
            Turned => cells[cell.min(len - 1 - cell)],
            Framed if column % (columns - 1).max(1) == 0 || rows > 1 && row % (rows - 1) == 0 => {
                ground
            }
            _ => cells[cell],
        };
    }
    if let Sorted = pattern {
        cells.sort_unstable();
    }
    cells
}

/// Nothing if there is no such grid.
pub(super) fn draw_grid(
    rng: &mut Rng,
    alphabet: &[char],
    once: &[char],
    [rows, columns]: [usize; 2],
    style: Option<Style>,
) -> Option<Vec<i64>> {
    let (mut single, others): (Vec<i64>, Vec<i64>) =
        (0..alphabet.len() as i64).partition(|&letter| once.contains(&alphabet[letter as usize]));
    let len = rows * columns;
    let mut cells = match len.checked_sub(single.len())? {
        _ if rows > 0 && columns == 0 => return None,
        0 => vec![0; len],
        _ if others.is_empty() => return None,
        _ => draw(rng, &others, [rows, columns], style),
    };
    rng.shuffle(&mut single);
    for (cell, letter) in draw_distinct(rng, single.len() as u64, len as u64).zip(single) {
        cells[cell as usize] = letter;
    }
    Some(cells)
}
