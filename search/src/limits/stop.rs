//! Why work ends before it has its result.

use std::time::Duration;

use bytesize::ByteSize;

/// A limit that the work has met, or a position that has no value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    /// Nobody wants the result any more.
    #[error("cancelled")]
    Cancelled,
    /// It has taken the steps that it was given.
    #[error("this takes too many steps")]
    OutOfFuel,
    /// Other work holds the memory that it needs.
    #[error("other cases hold the memory that this needs (--table-memory)")]
    Crowded,
    /// It has used this much processor time.
    #[error("this takes more than {0:?} (--max-case-time)")]
    OutOfTime(Duration),
    /// It would not fit even alone in a shared budget of this size.
    #[error("this needs more memory than the limit of {} (--table-memory)", ByteSize(*.0 as u64))]
    TooLarge(usize),
    /// It does not fit a budget of its own, of this size.
    #[error("this needs more than {} GiB", .0 >> 30)]
    PastOwnBudget(usize),
    /// The last state on the search's path was on it before.
    #[error("the game can repeat a position")]
    Repeat,
    /// A score is too large.
    #[error("the score does not fit in 64 bits")]
    Overflow,
}

impl Stop {
    /// Whether it says nothing of the work itself, which may well succeed on another attempt.
    pub fn is_interruption(self) -> bool {
        matches!(self, Self::Cancelled | Self::OutOfFuel | Self::Crowded)
    }
}
