//! A set of values that can be emptied at once.

use crate::Stop;
use crate::values::TableView;

/// A value is in the set if its place holds the current stamp.
#[derive(Default)]
pub(super) struct Marks {
    stamps: Vec<u32>,
    stamp: u32,
}

impl Marks {
    /// Empties it, and makes room for any xor of values up to `largest`.
    #[inline]
    pub(super) fn clear(&mut self, largest: u32, table: &mut TableView) -> Result<(), Stop> {
        if self.stamps.len() <= largest as usize + 1 {
            table.lengthen(&mut self.stamps, (largest as usize + 2).next_power_of_two(), 0)?;
        }
        if self.stamp == u32::MAX {
            self.stamps.fill(0);
            self.stamp = 0;
        }
        self.stamp += 1;
        Ok(())
    }

    #[inline]
    pub(super) fn insert(&mut self, value: u32) {
        self.stamps[value as usize] = self.stamp;
    }

    #[inline]
    pub(super) fn insert_all(&mut self, values: impl Iterator<Item = u32>) {
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        for value in values {
            stamps[value as usize] = stamp;
        }
    }

    /// Inserts a value for each item. To look a few up before storing any is about a sixth faster.
    #[inline]
    pub(super) fn insert_for_each<T>(&mut self, items: &[T], value_of: impl Fn(&T) -> u32) {
        let (stamps, stamp) = (&mut self.stamps[..], self.stamp);
        let (chunks, rest) = items.as_chunks::<4>();
        for [a, b, c, d] in chunks {
            for value in [value_of(a), value_of(b), value_of(c), value_of(d)] {
                stamps[value as usize] = stamp;
            }
        }
        self.insert_all(rest.iter().map(value_of));
    }

    #[inline]
    pub(super) fn contains(&self, value: u32) -> bool {
        self.stamps.get(value as usize) == Some(&self.stamp)
    }

    /// The least value from `least` on that is not in it.
    #[inline]
    pub(super) fn first_missing(&self, least: u32) -> u32 {
        let rest = self.stamps.get(least as usize..).unwrap_or_default();
        least + rest.iter().take_while(|&&stamp| stamp == self.stamp).count() as u32
    }
}
