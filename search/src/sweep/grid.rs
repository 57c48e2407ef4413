//! The values that a sweep has found.

use crate::values::TableView;
use crate::{Point, Stop};

/// A row for each first integer. No row is longer than the one before it. Heaps are in row 0.
#[derive(Default)]
pub(super) struct Grid {
    rows: Vec<Vec<u32>>,
    len: u64,
    largest_value: u32,
}

impl Grid {
    #[inline]
    pub(super) fn get(&self, [a, b]: Point) -> Option<u32> {
        // A negative integer becomes an index that is too large.
        self.rows.get(a as usize)?.get(b as usize).copied()
    }

    pub(super) fn rows(&self) -> &[Vec<u32>] {
        &self.rows
    }

    #[inline]
    pub(super) fn row_len(&self, row: i64) -> i64 {
        self.rows.get(row as usize).map_or(0, |row| row.len() as i64)
    }

    #[inline]
    pub(super) fn heaps(&self) -> &[u32] {
        self.rows.first().map_or(&[], |row| row)
    }

    pub(super) fn len(&self) -> u64 {
        self.len
    }

    #[inline]
    pub(super) fn largest_value(&self) -> u32 {
        self.largest_value
    }

    /// Adds the next value of a row, which may be the next row.
    #[inline]
    pub(super) fn push(
        &mut self,
        row: usize,
        value: u32,
        table: &mut TableView,
    ) -> Result<(), Stop> {
        if row == self.rows.len() {
            table.lengthen(&mut self.rows, row + 1, Vec::new())?;
        }
        table.reserve(&mut self.rows[row], 1)?;
        self.rows[row].push(value);
        self.len += 1;
        self.largest_value = self.largest_value.max(value);
        Ok(())
    }
}
