//! The games, and a valid position of each.

mod case;
mod double_move;
mod pile_pairs;

use std::fmt;

pub use self::case::Case;
pub use self::double_move::DoubleMove;
pub use self::pile_pairs::PilePairs;

/// A game that perfectplay solves. All rules files count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameId {
    /// EGOI 2021, day 2, problem D.
    DoubleMove,
    /// CodeChef REC19D.
    PilePairs,
    /// Any game that a rules file describes.
    Rules,
}

impl GameId {
    /// Every game, in the order of the variants.
    pub const ALL: [Self; 3] = [Self::DoubleMove, Self::PilePairs, Self::Rules];
    /// Those that need no rules file.
    pub const BUILT_IN: [Self; 2] = [Self::DoubleMove, Self::PilePairs];

    /// The game of `position`.
    #[inline]
    pub fn of(position: &Position) -> Self {
        match position {
            Position::DoubleMove(_) => Self::DoubleMove,
            Position::PilePairs(_) => Self::PilePairs,
            Position::Rules(_) => Self::Rules,
        }
    }

    /// The name in flags, reports and metrics.
    #[inline]
    pub fn name(self) -> &'static str {
        match self {
            Self::DoubleMove => "double-move",
            Self::PilePairs => "pile-pairs",
            Self::Rules => "rules",
        }
    }
}

impl fmt::Display for GameId {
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
    /// A case of a rules file.
    Rules(Case),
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

impl From<Case> for Position {
    fn from(case: Case) -> Self {
        Self::Rules(case)
    }
}
