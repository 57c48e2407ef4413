//! Pile pairs for the search engine: the least value that no move reaches.

use perfectplay_search::{Cancelled, MemoState};

use crate::pile_pairs::nimber::Nimber;

/// The reach of this method.
pub(super) const SEARCH_PILE: u32 = 500;

/// Two piles, the smaller first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct SortedPair(u16, u16);

impl SortedPair {
    pub(super) fn new([a, b]: [u64; 2]) -> Self {
        Self(a.min(b) as u16, a.max(b) as u16)
    }
}

impl MemoState for SortedPair {
    type Value = Nimber;

    fn evaluate(
        self,
        mut value_of: impl FnMut(Self) -> Result<Nimber, Cancelled>,
    ) -> Result<Nimber, Cancelled> {
        // Bits rather than bytes: the recursion goes 1,000 deep on a 2 MiB stack.
        let mut reached = [0u64; SEARCH_PILE as usize / 64 + 1];
        let (a, b) = (u64::from(self.0), u64::from(self.1));
        for (from, to) in [(a, b), (b, a)] {
            for half in 1..=from / 2 {
                let Nimber(value) = value_of(Self::new([from - 2 * half, to + half]))?;
                reached[usize::from(value / 64)] |= 1 << (value % 64);
            }
        }
        let full_words = reached.iter().take_while(|&&word| word == u64::MAX).count();
        Ok(Nimber(full_words as u16 * 64 + reached[full_words].trailing_ones() as u16))
    }
}
