//! The types that stand for any game.

pub mod double_move;
pub mod pile_pairs;

use std::fmt;

use crate::{Count, DoubleMove, PilePairs};

/// A game that perfectplay solves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Game {
    /// EGOI 2021, day 2, problem D.
    DoubleMove,
    /// CodeChef REC19D.
    PilePairs,
}

impl Game {
    /// Every game.
    pub const ALL: [Self; 2] = [Self::DoubleMove, Self::PilePairs];

    /// The name in flags and reports.
    pub fn name(self) -> &'static str {
        match self {
            Self::DoubleMove => "double-move",
            Self::PilePairs => "pile-pairs",
        }
    }

    /// The names of the values that make up an answer, in the contest's order.
    pub fn answer_fields(self) -> &'static [&'static str] {
        match self {
            Self::DoubleMove => &["alice", "bob"],
            Self::PilePairs => &["first_player_wins"],
        }
    }
}

impl fmt::Display for Game {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A valid position of any game.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Position {
    /// A Double Move prefix.
    DoubleMove(DoubleMove),
    /// A game of pile pairs.
    PilePairs(PilePairs),
}

impl From<DoubleMove> for Position {
    fn from(position: DoubleMove) -> Self {
        Self::DoubleMove(position)
    }
}

impl From<PilePairs> for Position {
    fn from(position: PilePairs) -> Self {
        Self::PilePairs(position)
    }
}

/// The exact value of a position. It prints as the contest's line of output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Answer {
    /// How the 2^(n+1) plans divide under perfect play.
    DoubleMove {
        /// The plans that Alice wins.
        alice: Count,
        /// The plans that Bob wins.
        bob: Count,
    },
    /// Who wins a game of pile pairs.
    PilePairs {
        /// Whether the player to move can force a win.
        first_player_wins: bool,
    },
}

impl fmt::Display for Answer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, field) in Field::all_of(self).enumerate() {
            f.write_str(if index == 0 { "" } else { " " })?;
            field.with_text(|text| f.write_str(text))?;
        }
        Ok(())
    }
}

/// One value of an answer, for code that should not know which games exist.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Field<'a> {
    /// An exact number.
    Count(&'a Count),
    /// `YES` or `NO`.
    Flag(bool),
}

impl<'a> Field<'a> {
    /// The values of `answer`, in the order of [`Game::answer_fields`].
    #[inline]
    pub fn all_of(answer: &'a Answer) -> impl Iterator<Item = Self> {
        let (first, second) = match answer {
            Answer::DoubleMove { alice, bob } => (Self::Count(alice), Some(Self::Count(bob))),
            Answer::PilePairs { first_player_wins } => (Self::Flag(*first_player_wins), None),
        };
        std::iter::once(first).chain(second)
    }

    /// Lends the contest's spelling of the value to `read`.
    #[inline]
    pub fn with_text<T>(self, read: impl FnOnce(&str) -> T) -> T {
        match self {
            Self::Count(count) => count.with_digits(read),
            Self::Flag(flag) => read(if flag { "YES" } else { "NO" }),
        }
    }
}

/// A position with its moves valued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Of a Double Move prefix.
    DoubleMove(double_move::Analysis),
    /// Of a game of pile pairs.
    PilePairs(pile_pairs::Analysis),
}
