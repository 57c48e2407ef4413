//! The limits that flags set, and the refusals that name them.

use std::time::Duration;

use crate::{Refusal, RefusalCode};

/// How to solve. Every method gives the same answers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Method {
    /// The proved shortcuts: fast, and with the widest reach.
    #[default]
    Direct,
    /// A memoised search of every move, which trusts no theorem: a second opinion.
    Search,
}

/// The largest positions that a solver takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    /// The most stones in Double Move.
    pub max_stones: u32,
    /// The largest pile in a game of several pairs.
    pub max_pile: u32,
    /// The most pairs in one game.
    pub max_pairs: u32,
    /// The most processor time that a worker spends on one case of a rules file.
    pub max_case_time: Duration,
    /// Whether rules files are taken at all.
    pub takes_rules: bool,
}

impl Limits {
    /// The limits that apply unless a flag says otherwise.
    pub const DEFAULT: Self = Self {
        max_stones: 1_000_000,
        max_pile: 10_000,
        max_pairs: 1_000_000,
        max_case_time: Duration::from_secs(60),
        takes_rules: true,
    };

    /// The highest that each limit can be set. An answer for more stones would not fit a reply of
    /// 4 MiB, and the Grundy values of larger piles might not fit 16 bits.
    pub const HIGHEST: Self = Self {
        max_stones: 6_900_000,
        max_pile: 65_000,
        max_pairs: u32::MAX,
        max_case_time: Duration::MAX,
        takes_rules: true,
    };

    /// For reading positions that will not be solved.
    pub const NONE: Self = Self { max_stones: u32::MAX - 1, max_pile: u32::MAX, ..Self::HIGHEST };

    /// Refuses the cases of rules files, unless they are taken.
    pub fn admit_rules(&self) -> Result<(), Refusal> {
        if self.takes_rules {
            return Ok(());
        }
        Err(Refusal::new(RefusalCode::OverLimit, "this server takes no rules (--no-rules)"))
    }

    /// Lowers each limit to the highest that can be set.
    pub fn at_most_highest(self) -> Self {
        Self {
            max_stones: self.max_stones.min(Self::HIGHEST.max_stones),
            max_pile: self.max_pile.min(Self::HIGHEST.max_pile),
            ..self
        }
    }
}

impl Default for Limits {
    fn default() -> Self {
        Self::DEFAULT
    }
}

/// The largest allowed value of one quantity, and what sets it.
#[derive(Clone, Copy, Debug)]
pub struct Ceiling {
    pub(crate) most: u64,
    source: &'static str,
}

impl Ceiling {
    /// `source` is a flag, or the reason in words.
    pub fn new(most: impl Into<u64>, source: &'static str) -> Self {
        Self { most: most.into(), source }
    }

    /// The reach of [`Method::Search`].
    pub fn of_search(most: u32) -> Self {
        Self::new(most, "the most for --method search")
    }

    /// The reach of an analysis.
    pub fn of_analysis(most: u32) -> Self {
        Self::new(most, "the most for an analysis")
    }

    /// The lower of the two.
    pub fn lower(self, other: Self) -> Self {
        if other.most < self.most { other } else { self }
    }

    pub(crate) fn refusal(self, what: &str, value: impl std::fmt::Display) -> Refusal {
        let Self { most, source } = self;
        let message = format!("{what} is {value}, above the limit of {most} ({source})");
        Refusal::new(RefusalCode::OverLimit, message)
    }

    /// Refuses a `value` above it. `what` names the quantity.
    #[inline]
    pub fn admit(self, what: &str, value: u64) -> Result<(), Refusal> {
        if value <= self.most { Ok(()) } else { Err(self.refusal(what, value)) }
    }
}
