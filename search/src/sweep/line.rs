//! The set of the values on a stretch of one line.

use std::ops::Range;

use super::no_value::NoValue;
use crate::values::TableView;

pub(super) const BLOCK_WORDS: usize = 8;
pub(super) const BLOCK_BITS: u32 = 64 * BLOCK_WORDS as u32;

/// One cache line of a bit set.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub(super) struct Block(pub(super) [u64; BLOCK_WORDS]);

impl Block {
    /// The first bit from `least` on that is not set.
    #[inline(always)]
    pub(super) fn first_zero(&self, least: u32) -> Option<u32> {
        // Which word has the zero is hard to predict, so no branch depends on it.
        let is_open = |word: usize| u32::from(self.0[word] != u64::MAX);
        let open = (0..BLOCK_WORDS).fold(0, |open, word| open | is_open(word) << word);
        let (word, bit) = (least / 64, least % 64);
        let zeros = !self.0[word as usize] >> bit;
        if zeros != 0 {
            return Some(least + zeros.trailing_zeros());
        }
        let word = word + 1 + (open >> (word + 1)).trailing_zeros();
        Some(64 * word + self.0.get(word as usize)?.trailing_ones())
    }
}

#[derive(Clone, Default)]
pub(super) struct Line {
    /// The places on the line whose values are in the set.
    covered: Range<i64>,
    pub(super) blocks: Vec<Block>,
    /// At least so many words at its start have no zero.
    pub(super) full_words: u32,
    /// Whether `counts` is kept. That is only worth it once the line has had to drop a place.
    is_counted: bool,
    /// How many of the covered places have each value.
    counts: Vec<u32>,
}

impl Line {
    /// Makes it the set of the values at the `wanted` places. Returns how many places it has read.
    #[inline]
    pub(super) fn cover(
        &mut self,
        wanted: Range<i64>,
        value_at: impl Fn(i64) -> Result<u32, NoValue>,
        table: &mut TableView,
    ) -> Result<usize, NoValue> {
        let has_others = self.covered.start < wanted.start || self.covered.end > wanted.end;
        let dropped = if has_others || self.covered.is_empty() {
            self.narrow(&wanted, &value_at)?
        } else {
            0
        };
        let added = wanted.end - wanted.start - (self.covered.end - self.covered.start);
        while self.covered.start > wanted.start {
            self.insert(value_at(self.covered.start - 1)?, table)?;
            self.covered.start -= 1;
        }
        while self.covered.end < wanted.end {
            self.insert(value_at(self.covered.end)?, table)?;
            self.covered.end += 1;
        }
        Ok((dropped + added) as usize)
    }

    /// Drops at least the places outside `wanted`. Returns how many it has read.
    fn narrow(
        &mut self,
        wanted: &Range<i64>,
        value_at: &impl Fn(i64) -> Result<u32, NoValue>,
    ) -> Result<i64, NoValue> {
        let kept = self.covered.start.max(wanted.start)..self.covered.end.min(wanted.end);
        let (kept_len, len) = (kept.end - kept.start, self.covered.end - self.covered.start);
        let is_mostly_kept = kept_len > len / 2;
        if !(self.is_counted && is_mostly_kept) {
            // The counts must not take much more memory than the values that they stand for.
            self.is_counted = is_mostly_kept && (self.blocks.len() as i64 - 1) * 64 <= len;
            self.blocks.clear();
            self.counts.clear();
            (self.covered, self.full_words) = (wanted.start..wanted.start, 0);
            return Ok(0);
        }
        for place in (self.covered.start..kept.start).chain(kept.end..self.covered.end) {
            let value = value_at(place)?;
            self.counts[value as usize] -= 1;
            if self.counts[value as usize] == 0 {
                *self.word_of(value) &= !(1 << (value % 64));
                self.full_words = self.full_words.min(value / 64);
            }
        }
        self.covered = kept;
        Ok(len - kept_len)
    }

    #[inline(always)]
    fn insert(&mut self, value: u32, table: &mut TableView) -> Result<(), NoValue> {
        table.lengthen(&mut self.blocks, (value / BLOCK_BITS) as usize + 1, Block::default())?;
        if self.is_counted {
            table.lengthen(&mut self.counts, value as usize + 1, 0)?;
            self.counts[value as usize] += 1;
        }
        *self.word_of(value) |= 1 << (value % 64);
        let next = 64 * self.full_words;
        if ((next / BLOCK_BITS) as usize) < self.blocks.len() && *self.word_of(next) == u64::MAX {
            self.full_words += 1;
        }
        Ok(())
    }

    #[inline(always)]
    fn word_of(&mut self, value: u32) -> &mut u64 {
        &mut self.blocks[(value / BLOCK_BITS) as usize].0[(value % BLOCK_BITS / 64) as usize]
    }
}
