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
    /// A distance is too large. So may a score be, which is then found again as a fraction.
    #[error("a distance is 2**61 or more")]
    Overflow,
    /// An exact value has too many digits.
    #[error("an exact fraction needs more than 262,144 bits")]
    LongFraction,
    /// One of Conway's values has too many levels of options.
    #[error("a value has more than 400 levels of options")]
    DeepForm,
    /// The question has no answer in this game.
    #[error(transparent)]
    NoValue(#[from] NoValue),
}

/// Why a position has no value of the kind that is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum NoValue {
    /// It would be open what such a move means for the other parts.
    #[error(
        "a part of a sum, or a state whose Grundy or Conway value is needed, has a move with `Again`, `Chance` or an ending"
    )]
    InSum,
    /// A move of chance has no one outcome.
    #[error("the game has chance, so it has no sure outcome")]
    Chance,
    /// The players' aims are open, where one may trade a chance to win for a safe draw.
    #[error("the game can end in a draw, so a chance to win does not say what the players want")]
    Draw,
    /// Endless play has no score, and no chance to win.
    #[error("the players can go on for ever, and that has no value")]
    Endless,
}

impl Stop {
    /// Whether it says nothing of the work itself, which may well succeed on another attempt.
    pub fn is_interruption(self) -> bool {
        matches!(self, Self::Cancelled | Self::OutOfFuel | Self::Crowded)
    }
}
