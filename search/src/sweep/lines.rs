//! Moves that slide a state along a line. Each line keeps the set of the values on it, so a state
//! that sees one state more than the last adds only that one.

use std::array;

use crate::{Point, Slide};
use multiversion::multiversion;

use super::grid::Grid;
use super::line::{BLOCK_BITS, Block, Line};
use super::no_value::NoValue;
use crate::values::TableView;

const SHORTEST_RUN: i64 = 8;
const LONGEST_STEP: u64 = 64;

#[derive(Default)]
pub(super) struct Lines {
    of_family: Vec<Vec<Line>>,
    /// The family and the index of each line that the current state sees.
    seen: Vec<(usize, usize)>,
}

/// Whether a set is faster than a scan, and not much larger than the values that it stands for.
#[inline]
pub(super) fn suit(slide: &Slide, len: i64, largest_value: u32) -> bool {
    len >= SHORTEST_RUN
        && i64::from(largest_value / 256) <= len
        && slide.step.iter().all(|step| step.unsigned_abs() <= LONGEST_STEP)
}

/// The greater value at the ends of a slide. The largest of the whole grid may lie far out in one long
/// row, which some other question has needed.
#[inline(never)]
pub(super) fn value_at_ends(slide: &Slide, len: i64, grid: &Grid) -> u32 {
    let ends =
        grid.get(slide.start).and_then(|first| Some(first.max(grid.get(slide.at(len - 1))?)));
    ends.unwrap_or(u32::MAX)
}

/// Numbers the lines of one step, and the places on each. Returns both for the start of `slide`.
#[inline]
fn locate(Slide { start, step }: &Slide) -> (usize, i64) {
    let (along, across) = if step[1] == 0 { (0, 1) } else { (1, 0) };
    let stride = step[along].abs();
    let (strides, rest) = match stride {
        1 => (start[along], 0),
        _ => (start[along] / stride, start[along] % stride),
    };
    let place = strides * step[along].signum();
    let offset = start[across] - place * step[across];
    let folded = if offset < 0 { -2 * offset - 1 } else { 2 * offset };
    ((folded * stride + rest) as usize, place)
}

impl Lines {
    #[inline]
    pub(super) fn begin_state(&mut self) {
        self.seen.clear();
    }

    #[inline]
    pub(super) fn are_seen(&self) -> bool {
        !self.seen.is_empty()
    }

    /// Lets the current state see `len` states of a slide. Returns how many had to be read.
    #[inline]
    pub(super) fn see(
        &mut self,
        (family, slide, len): (usize, &Slide, i64),
        grid: &Grid,
        table: &mut TableView,
    ) -> Result<usize, NoValue> {
        // Such a state has no value, and arithmetic on it could overflow.
        if (slide.start[0] | slide.start[1]) >> 32 != 0 {
            return Err(NoValue::Unknown(slide.start));
        }
        let (index, first) = locate(slide);
        if self.of_family.get(family).is_none_or(|lines| index >= lines.len()) {
            // This bounds the index.
            value_at(grid, slide.start)?;
            table.lengthen(&mut self.of_family, family + 1, Vec::new())?;
            table.lengthen(&mut self.of_family[family], index + 1, Line::default())?;
        }
        self.seen.push((family, index));
        let value_at = |place: i64| value_at(grid, slide.at(place - first));
        self.of_family[family][index].cover(first..first + len, value_at, table)
    }

    /// The least value from `least` on that is on no line that the current state sees.
    #[inline]
    pub(super) fn first_missing(&self, least: u32, steps: &mut usize) -> u32 {
        let lines = self.seen.iter().map(|&(family, index)| &self.of_family[family][index]);
        let least = lines.fold(least, |least, line| least.max(64 * line.full_words));
        let value = first_missing(self, least);
        *steps += self.seen.len() * ((value - least) / BLOCK_BITS + 1) as usize;
        value
    }
}

/// The widest vector instructions that the processor has are chosen at run time.
#[multiversion(targets("x86_64+avx512f+bmi1+bmi2", "x86_64+avx2+bmi1+bmi2"))]
fn first_missing(lines: &Lines, least: u32) -> u32 {
    let mut index = least / BLOCK_BITS;
    loop {
        let mut union = Block::default();
        for &(family, line) in &lines.seen {
            if let Some(block) = lines.of_family[family][line].blocks.get(index as usize) {
                union.0 = array::from_fn(|word| union.0[word] | block.0[word]);
            }
        }
        if let Some(bit) = union.first_zero(least.saturating_sub(index * BLOCK_BITS)) {
            return index * BLOCK_BITS + bit;
        }
        index += 1;
    }
}

#[inline]
fn value_at(grid: &Grid, point: Point) -> Result<u32, NoValue> {
    grid.get(point).ok_or(NoValue::Unknown(point))
}
