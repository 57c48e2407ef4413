//! The set of Grundy values met so far along one line of moves.

use crate::pile_pairs::nimber::Nimber;

#[derive(Clone, Default)]
pub(super) struct ValuesOnLine {
    words: Box<[u64]>,
    /// Every word before this one is full. In a column the least missing value is seldom far off.
    first_gap: usize,
}

impl ValuesOnLine {
    /// An empty set with room for values up to `largest`.
    pub(super) fn new(largest: usize) -> Self {
        Self { words: vec![0; largest / 64 + 2].into(), first_gap: 0 }
    }

    /// Adds to both lines the least value that neither holds, and returns it.
    #[inline]
    pub(super) fn claim_mex(&mut self, column: &mut Self) -> Nimber {
        let mut at = column.first_gap;
        while self.words[at] | column.words[at] == u64::MAX {
            at += 1;
        }
        let bit = (self.words[at] | column.words[at]).trailing_ones();
        self.words[at] |= 1 << bit;
        column.words[at] |= 1 << bit;
        while column.words[column.first_gap] == u64::MAX {
            column.first_gap += 1;
        }
        Nimber(at as u16 * 64 + bit as u16)
    }

    pub(super) fn bytes(&self) -> usize {
        size_of_val(&*self.words)
    }
}
