//! What the size of a built-in game's position says: whether it is within the limits, and its cost.

use perfectplay_problem::{Limits, Method, Position, Refusal};

use crate::double_move::PrefixSize;
use crate::pile_pairs::PilesSize;

/// The few numbers that decide what a position costs. The server reads them off a request, and so
/// refuses or queues a position before it allocates anything for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Size {
    /// Of a Double Move prefix.
    Prefix(PrefixSize),
    /// Of a game of pile pairs.
    Piles(PilesSize),
}

impl Size {
    /// Measures `position`. A case of a rules file has no size: only running it shows its cost.
    #[inline]
    pub fn of(position: &Position) -> Option<Self> {
        match position {
            Position::DoubleMove(position) => Some(Self::Prefix(PrefixSize::of(position))),
            Position::PilePairs(game) => Some(Self::Piles(PilesSize::of(game))),
            _ => None,
        }
    }

    /// Refuses a position that is too large to solve, naming the limit.
    #[inline]
    pub fn admit(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        match self {
            Self::Prefix(size) => size.admit(limits, method),
            Self::Piles(size) => size.admit(limits, method),
        }
    }

    /// Also refuses a position whose analysis might take more than 2 MB.
    pub fn admit_analysis(self, limits: &Limits, method: Method) -> Result<(), Refusal> {
        match self {
            Self::Prefix(size) => size.admit_analysis()?,
            Self::Piles(size) => size.admit_analysis()?,
        }
        self.admit(limits, method)
    }

    /// Roughly the nanoseconds of one solve, not counting the growth of tables, which is paid only
    /// once. It sizes batches, so only its order of magnitude matters.
    #[inline]
    pub fn effort(self, method: Method) -> u64 {
        match self {
            Self::Prefix(size) => size.effort(method),
            Self::Piles(size) => size.effort(method),
        }
    }

    /// An upper bound on the characters in the answer.
    #[inline]
    pub fn answer_len(self) -> usize {
        match self {
            Self::Prefix(size) => size.answer_len(),
            Self::Piles(_) => "YES".len(),
        }
    }

    /// Whether an analysis adds at most a few milliseconds to a solve, and is below 30 KiB.
    pub fn has_small_analysis(self) -> bool {
        match self {
            Self::Prefix(size) => size.stones <= 100,
            Self::Piles(size) => size.has_small_analysis(),
        }
    }
}
