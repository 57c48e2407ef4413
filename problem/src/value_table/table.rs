//! A table of values, whole or as far as it has come.

use std::fmt;

use super::FoundPeriod;
use crate::{Refusal, SolveError};

/// What the values of a table are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueKind {
    /// Grundy values, in normal play.
    Grundy,
    /// In misère play: 1 if the player to move wins, otherwise 0.
    Wins,
    /// The mover's points less the other's.
    Score,
    /// 1 if the player to move wins, 0 in a draw, and otherwise -1.
    Outcome,
    /// Who wins a partisan game: player 0 (2), who moves first (1), who moves second (-1) or player 1 (-2).
    Conway,
    /// The mover's chance to win, in whole percent, rounded down.
    Probability,
    /// The mean of the score, rounded down.
    Mean,
}

/// The exact value of a state, where the table's integer only stands for it in pictures.
#[derive(Clone, Debug)]
pub struct ExactValue {
    /// A fraction, or one of Conway's values.
    pub text: String,
    /// The same in a few characters.
    pub short: String,
}

impl ValueKind {
    /// Whether the player to move loses a state of this value, or ends behind.
    #[inline]
    pub fn is_losing(self, value: i64) -> bool {
        match self {
            Self::Grundy | Self::Wins => value == 0,
            Self::Score | Self::Outcome | Self::Conway | Self::Mean => value < 0,
            Self::Probability => value < 50,
        }
    }
}

/// The integers of one state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Coordinates {
    /// Of a game of one integer.
    One(usize),
    /// Of a game of two.
    Two(usize, usize),
}

impl fmt::Display for Coordinates {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::One(n) => write!(f, "{n}"),
            Self::Two(a, b) => write!(f, "({a},{b})"),
        }
    }
}

/// The value of a state, or why it has none.
pub type Cell<'a> = Result<i64, &'a Refusal>;

/// A fault in the rules, with the states that it leaves without a value.
#[derive(Clone, Debug)]
pub struct TableFault {
    /// The fault.
    pub refusal: Refusal,
    /// The first of those states.
    pub first: Coordinates,
    /// How many there are.
    pub states: usize,
}

/// The values of the states from 0 to [`to`](Self::to). With two integers the second runs faster.
#[derive(Clone, Debug)]
pub struct ValueTable {
    /// What the values are.
    pub kind: ValueKind,
    /// What the game calls its one or two integers.
    pub names: Vec<String>,
    /// The largest value of each. While a proof is sought, it is that of the next attempt.
    pub to: usize,
    /// Whether a longer table might prove a period.
    pub is_provable: bool,
    /// The period of a game of one integer.
    pub period: Option<FoundPeriod>,
    /// Why it has ended early.
    pub stop: Option<SolveError>,
    /// The faults, in the order of their first states.
    pub faults: Vec<TableFault>,
    /// Where a state has failed, this holds the index of its fault.
    pub(super) values: Vec<i64>,
    pub(super) has_failed: Vec<bool>,
    /// Each distinct exact value, and the index of each state's. Most kinds need none.
    pub(super) exact_values: Vec<ExactValue>,
    pub(super) exact_indices: Vec<i64>,
}

/// The largest or the smallest value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Extreme {
    /// The value.
    pub value: i64,
    /// The first state that has it.
    pub state: Coordinates,
}

/// Totals over the states of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Summary {
    /// How many are losing.
    pub losing: usize,
    /// How many have no value.
    pub failed: usize,
    /// Nothing if no state has a value.
    pub largest: Option<Extreme>,
    /// Likewise.
    pub smallest: Option<Extreme>,
}

impl ValueTable {
    /// An empty table.
    pub fn new(kind: ValueKind, names: Vec<String>, to: usize) -> Self {
        let (faults, values, has_failed, exact_values, exact_indices) = Default::default();
        let (is_provable, period, stop) = (false, None, None);
        Self {
            kind,
            names,
            to,
            is_provable,
            period,
            stop,
            faults,
            values,
            has_failed,
            exact_values,
            exact_indices,
        }
    }

    /// Whether its game has two integers.
    #[inline]
    pub fn is_square(&self) -> bool {
        self.names.len() == 2
    }

    /// How many states are done.
    #[inline]
    pub fn len(&self) -> usize {
        self.values.len()
    }

    /// Whether none is.
    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// How many states the whole table has.
    #[inline]
    pub fn whole_len(&self) -> usize {
        if self.is_square() { (self.to + 1).pow(2) } else { self.to + 1 }
    }

    /// The state with this index.
    #[inline]
    pub fn state(&self, index: usize) -> Coordinates {
        if self.is_square() {
            Coordinates::Two(index / (self.to + 1), index % (self.to + 1))
        } else {
            Coordinates::One(index)
        }
    }

    /// Its value. The index must be below [`len`](Self::len).
    #[inline]
    pub fn cell(&self, index: usize) -> Cell<'_> {
        let value = self.values[index];
        if self.has_failed[index] { Err(&self.faults[value as usize].refusal) } else { Ok(value) }
    }

    /// Its exact value, unless [`cell`](Self::cell) is all that there is to say.
    #[inline]
    pub fn exact(&self, index: usize) -> Option<&ExactValue> {
        self.exact_indices
            .get(index)
            .filter(|_| !self.has_failed[index])
            .map(|&known| &self.exact_values[known as usize])
    }

    /// The index and the value of each state that has one.
    pub fn values(&self) -> impl Iterator<Item = (usize, i64)> {
        (0..self.len()).filter_map(|index| Some((index, self.cell(index).ok()?)))
    }

    /// The indices of the losing states.
    pub fn losing(&self) -> impl Iterator<Item = usize> {
        self.values().filter(|&(_, value)| self.kind.is_losing(value)).map(|(index, _)| index)
    }

    /// Goes through all its states.
    pub fn summary(&self) -> Summary {
        let failed = self.faults.iter().map(|fault| fault.states).sum();
        let mut summary = Summary { failed, ..Summary::default() };
        for (index, value) in self.values() {
            summary.losing += usize::from(self.kind.is_losing(value));
            if summary.largest.is_none_or(|largest| value > largest.value) {
                summary.largest = Some(Extreme { value, state: self.state(index) });
            }
            if summary.smallest.is_none_or(|smallest| value < smallest.value) {
                summary.smallest = Some(Extreme { value, state: self.state(index) });
            }
        }
        summary
    }
}
