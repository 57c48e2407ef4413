//! The error of a position that gets no answer.

use perfectplay_search::{Cancelled, Stop};

/// Why one position has no answer. Its neighbours are not affected.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{message}")]
pub struct Refusal {
    code: RefusalCode,
    message: Box<str>,
}

/// The kinds of [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum RefusalCode {
    /// The position breaks the rules of its game.
    Invalid,
    /// The position is legal, but larger than the service allows.
    OverLimit,
    /// The solver failed on this position.
    Internal,
    /// No server could be brought to answer.
    Unsolved,
    /// The rules file has a mistake, which showed while it ran. The case is not to blame.
    Rules,
}

impl Refusal {
    /// A refusal whose message names the cause.
    #[doc(hidden)]
    pub fn new(code: RefusalCode, message: impl Into<String>) -> Self {
        Self { code, message: message.into().into() }
    }

    /// A refusal of a position that breaks the rules.
    #[doc(hidden)]
    pub fn invalid(message: impl Into<String>) -> Self {
        Self::new(RefusalCode::Invalid, message)
    }

    /// The kind of refusal.
    pub fn code(&self) -> RefusalCode {
        self.code
    }

    /// The cause, in words for a person.
    pub fn message(&self) -> &str {
        &self.message
    }
}

impl RefusalCode {
    /// The name that reports and metrics use, such as `over-limit`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Invalid => "invalid",
            Self::OverLimit => "over-limit",
            Self::Internal => "internal",
            Self::Unsolved => "unsolved",
            Self::Rules => "rules",
        }
    }
}

/// Why a solve gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The position is past a limit, or its rules have a mistake.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The work was stopped for a reason that says nothing of the position.
    #[error(transparent)]
    Interrupted(Stop),
}

impl From<Stop> for SolveError {
    fn from(stop: Stop) -> Self {
        if stop.is_interruption() {
            Self::Interrupted(stop)
        } else {
            Refusal::new(RefusalCode::OverLimit, stop.to_string()).into()
        }
    }
}

impl From<Cancelled> for SolveError {
    fn from(_: Cancelled) -> Self {
        Self::Interrupted(Stop::Cancelled)
    }
}

/// For those who will not try again.
impl From<SolveError> for Refusal {
    fn from(error: SolveError) -> Self {
        match error {
            SolveError::Refused(refusal) => refusal,
            SolveError::Interrupted(stop) => Self::new(RefusalCode::OverLimit, stop.to_string()),
        }
    }
}
