//! How a game is played, and what a move is.

use std::ops::Neg;

use crate::{Fraction, Parts, Stop};

/// How a game is won.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Goal {
    /// Who cannot move loses.
    #[default]
    Normal,
    /// Who cannot move wins.
    Misere,
    /// Each player wants the most points, less the other's.
    Scoring,
}

/// How a game is played.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Play {
    /// How it is won.
    pub goal: Goal,
    /// Whether a position may come up again.
    pub repeats: bool,
    /// Whether the moves depend on who makes them.
    pub partisan: bool,
}

impl Play {
    /// Whether a sum has the xor of its parts' Grundy values.
    pub fn has_grundy_values(self) -> bool {
        self == Self::default()
    }

    /// Whether positions have values in Conway's sense.
    pub fn has_conway_values(self) -> bool {
        self.goal == Goal::Normal && !self.repeats
    }

    /// What becomes of a player who has no move.
    pub fn stuck(self) -> Outcome {
        match self.goal {
            Goal::Normal => Outcome::Loss,
            Goal::Misere => Outcome::Win,
            Goal::Scoring => Outcome::Draw,
        }
    }
}

/// One of the two players. Unless play is partisan, it is always the first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Side {
    /// Player 0, whom Conway's values favour when they are positive.
    #[default]
    Left,
    /// Player 1.
    Right,
}

impl Side {
    /// The opponent.
    #[must_use]
    pub fn other(self) -> Self {
        if self == Self::Left { Self::Right } else { Self::Left }
    }
}

/// How a game ends for one player.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[expect(missing_docs, reason = "the names say it")]
pub enum Outcome {
    Loss = -1,
    Draw = 0,
    Win = 1,
}

impl Outcome {
    /// The outcome whose number has the sign of `number`.
    #[inline]
    pub fn of_sign(number: i64) -> Self {
        [Self::Loss, Self::Draw, Self::Win][(number.signum() + 1) as usize]
    }
}

impl Neg for Outcome {
    type Output = Self;

    /// The same end, for the opponent.
    #[inline]
    fn neg(self) -> Self {
        match self {
            Self::Loss => Self::Win,
            Self::Draw => Self::Draw,
            Self::Win => Self::Loss,
        }
    }
}

/// How a game ends for the mover, and when, if the winner hurries and the loser delays.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Finish {
    /// How it ends.
    pub outcome: Outcome,
    /// The cost of the moves that are left. It is 0 in a draw.
    pub distance: u64,
}

impl Finish {
    /// The largest distance. Tables keep it beside the outcome in 64 bits.
    pub const LONGEST: u64 = (1 << 61) - 1;

    /// The game is over.
    pub fn at_once(outcome: Outcome) -> Self {
        Self { outcome, distance: 0 }
    }

    /// What a move is worth to its maker, if this is the finish of the position after it.
    #[inline]
    pub fn before(self, sequel: Sequel, cost: u64) -> Result<Self, Stop> {
        match (sequel.for_mover(self.outcome), self.distance + cost) {
            (Outcome::Draw, _) => Ok(Self::at_once(Outcome::Draw)),
            (outcome, distance @ ..=Self::LONGEST) => Ok(Self { outcome, distance }),
            _ => Err(Stop::Overflow),
        }
    }

    /// The mover prefers the finish of the higher rank.
    #[inline]
    pub fn rank(self) -> (Outcome, i64) {
        (self.outcome, -(self.outcome as i64) * self.distance as i64)
    }

    #[inline]
    pub(crate) fn pack(self) -> i64 {
        (self.distance as i64) << 2 | (self.outcome as i64 + 1)
    }

    #[inline]
    pub(crate) fn unpack(value: i64) -> Self {
        let outcome = Outcome::of_sign((value & 3) - 1);
        Self { outcome, distance: value as u64 >> 2 }
    }
}

/// What follows a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sequel {
    /// The other player moves.
    #[default]
    Other,
    /// The same player moves.
    Again,
    /// The game ends so for the mover. The move leaves no state.
    End(Outcome),
}

impl Sequel {
    /// What a move brings its maker, if it brings `reply` to whoever moves next.
    #[inline]
    pub fn for_mover(self, reply: Outcome) -> Outcome {
        match self {
            Self::Other => -reply,
            Self::Again => reply,
            Self::End(outcome) => outcome,
        }
    }

    /// Who moves after `mover` in this `play`.
    pub fn next_side(self, mover: Side, play: Play) -> Side {
        if play.partisan && self != Self::Again { mover.other() } else { mover }
    }
}

/// One move.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Move {
    /// What the mover gains in scoring play.
    pub points: i64,
    /// What it adds to a distance: at most [`Finish::LONGEST`].
    pub cost: u64,
    /// Who moves next.
    pub sequel: Sequel,
    /// The position that it leads to. In scoring play that is one state, or none if the game ends.
    pub parts: Parts,
    /// What may come of a move of chance, or of one whose points do not fit `points`. If there are
    /// any, they stand for the other fields.
    pub branches: Vec<Branch>,
}

impl Default for Move {
    fn default() -> Self {
        let (sequel, parts, branches) = Default::default();
        Self { points: 0, cost: 1, sequel, parts, branches }
    }
}

/// One result of a move of chance. Its last three fields are as in a [`Move`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "`Move` describes them")]
pub struct Branch {
    /// It is above 0, and those of one move add up to 1.
    pub probability: Fraction,
    pub points: Fraction,
    pub sequel: Sequel,
    pub parts: Parts,
}

impl Move {
    /// Whether it only hands a position to the other player, as a move in a sum must.
    #[inline]
    pub fn is_plain(&self) -> bool {
        self.sequel == Sequel::Other && self.branches.is_empty()
    }
}
