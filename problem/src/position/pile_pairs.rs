//! A position of pile pairs, and the rules that it must keep.

use crate::Refusal;

/// A game of pile pairs. A move takes a positive even number from one pile of a pair and adds half
/// of it to the other; whoever cannot move loses.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct PilePairs {
    pairs: Vec<[u64; 2]>,
}

impl PilePairs {
    /// A game with these pairs of piles.
    ///
    /// # Errors
    ///
    /// If there is no pair.
    pub fn new(pairs: Vec<[u64; 2]>) -> Result<Self, Refusal> {
        if pairs.is_empty() {
            return Err(Refusal::invalid("a game needs at least 1 pair"));
        }
        Ok(Self { pairs })
    }

    /// The pairs of piles.
    pub fn pairs(&self) -> &[[u64; 2]] {
        &self.pairs
    }
}
