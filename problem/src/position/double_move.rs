//! A position of Double Move, and the rules that it must keep.

use crate::Refusal;

/// A Double Move position: the number of stones and the announcements made so far.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct DoubleMove {
    stones: u32,
    announcements: Vec<[u32; 2]>,
}

impl DoubleMove {
    /// A position with stones numbered from 1, in which Alice made the first announcement.
    ///
    /// # Errors
    ///
    /// If there are no stones, more than `stones + 1` announcements, or one names a stone that
    /// does not exist.
    #[inline]
    pub fn new(stones: u32, announcements: Vec<[u32; 2]>) -> Result<Self, Refusal> {
        Self::check_counts(stones.into(), announcements.len() as u64)?;
        let named = announcements.as_flattened();
        let exists = |stone: &u32| stone.wrapping_sub(1) < stones;
        // A fold with no early exit compiles to vector instructions.
        if !named.iter().fold(true, |all, stone| all & exists(stone)) {
            let index = named.iter().take_while(|stone| exists(stone)).count();
            return Err(Refusal::invalid(format!(
                "announcement {} names stone {}, but the stones are 1 to {stones}",
                index / 2 + 1,
                named[index]
            )));
        }
        Ok(Self { stones, announcements })
    }

    /// Lets a decoder refuse impossible counts before it allocates for them.
    #[doc(hidden)]
    #[inline]
    pub fn check_counts(stones: u64, announcements: u64) -> Result<(), Refusal> {
        if stones == 0 {
            return Err(Refusal::invalid("there must be at least 1 stone"));
        }
        if announcements.saturating_sub(1) > stones {
            return Err(Refusal::invalid(format!(
                "there are {announcements} announcements, but n = {stones} allows 0 to {}",
                stones + 1
            )));
        }
        Ok(())
    }

    /// The number of stones, n.
    pub fn stones(&self) -> u32 {
        self.stones
    }

    /// The announcements in the order they were made.
    pub fn announcements(&self) -> &[[u32; 2]] {
        &self.announcements
    }
}
