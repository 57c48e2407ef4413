//! The list of games. No other file has a `match` arm for a game.
//!
//! Each game is a folder that implements [`Solve`] for the service and `Problem` for the judge.
//! The enums here hold a value of whichever game, and other files reach that value through the
//! two macros. No match has a wildcard, so a new game does not compile until each is complete.

pub mod double_move;
pub mod pile_pairs;

use strum::EnumCount;

use self::double_move::{DoubleMove, DoubleMoveSolver, PlanCounts, PrefixSize};
use self::pile_pairs::{PilePairs, PilePairsSolver, PilesSize};
use crate::engine::Context;
use crate::{Cancelled, Count, Field, Limits, Method, Solve, TableUsage};

/// A game that perfectplay solves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount)]
pub enum Game {
    /// EGOI 2021, day 2, problem D.
    DoubleMove,
    /// CodeChef REC19D.
    PilePairs,
}

impl Game {
    /// Every game, in the order of the variants.
    pub const ALL: [Self; Self::COUNT] = [Self::DoubleMove, Self::PilePairs];

    /// The game of `answer`.
    #[inline]
    pub fn of_answer(answer: &Answer) -> Self {
        match answer {
            Answer::DoubleMove { .. } => Self::DoubleMove,
            Answer::PilePairs { .. } => Self::PilePairs,
        }
    }
}

/// Matches on one of this module's enums, with the same code in every arm. There `G` stands for
/// the game's implementation of [`Solve`].
///
/// ```
/// use perfectplay_solver::{DoubleMove, Method, Shape, Solve, match_game};
///
/// let shape = Shape::of(&DoubleMove::new(3, vec![])?.into());
/// assert_eq!(match_game!(shape, Shape<G>(size) => G::effort(size, Method::Direct)), 100);
/// # Ok::<(), perfectplay_solver::Refusal>(())
/// ```
#[macro_export]
macro_rules! match_game {
    ($value:expr, $Enum:ident $(<$G:ident>)? $(($inner:pat))? => $arm:expr) => {
        match $value {
            $Enum::DoubleMove $(($inner))? => {
                $(type $G = $crate::double_move::DoubleMoveSolver;)?
                $arm
            }
            $Enum::PilePairs $(($inner))? => {
                $(type $G = $crate::pile_pairs::PilePairsSolver;)?
                $arm
            }
        }
    };
}

/// Like [`match_game!`], but names the game's implementation of `Problem`.
macro_rules! match_problem {
    ($value:expr, $Enum:ident $(($inner:pat))?, $problem:ident => $arm:expr) => {
        match $value {
            $Enum::DoubleMove $(($inner))? => {
                let $problem = &$crate::double_move::DoubleMoveProblem;
                $arm
            }
            $Enum::PilePairs $(($inner))? => {
                let $problem = &$crate::pile_pairs::PilePairsProblem;
                $arm
            }
        }
    };
}
pub(crate) use match_problem;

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

/// A borrowed [`Position`]. Unlike that, other crates can match on it with no wildcard.
#[derive(Clone, Copy, Debug)]
pub enum PositionRef<'a> {
    /// A Double Move prefix.
    DoubleMove(&'a DoubleMove),
    /// A game of pile pairs.
    PilePairs(&'a PilePairs),
}

impl<'a> PositionRef<'a> {
    /// Borrows `position`.
    #[inline]
    pub fn of(position: &'a Position) -> Self {
        match position {
            Position::DoubleMove(position) => Self::DoubleMove(position),
            Position::PilePairs(position) => Self::PilePairs(position),
        }
    }

    /// Its game.
    #[inline]
    pub fn game(self) -> Game {
        match self {
            Self::DoubleMove(_) => Game::DoubleMove,
            Self::PilePairs(_) => Game::PilePairs,
        }
    }
}

/// The size of a position: enough to apply limits and to plan its work without holding it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Of a Double Move prefix.
    DoubleMove(PrefixSize),
    /// Of a game of pile pairs.
    PilePairs(PilesSize),
}

impl From<PrefixSize> for Shape {
    fn from(size: PrefixSize) -> Self {
        Self::DoubleMove(size)
    }
}

impl From<PilesSize> for Shape {
    fn from(size: PilesSize) -> Self {
        Self::PilePairs(size)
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
}

/// A position with its moves valued.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Analysis {
    /// Of a Double Move prefix.
    DoubleMove(double_move::Analysis),
    /// Of a game of pile pairs.
    PilePairs(pile_pairs::Analysis),
}

impl From<double_move::Analysis> for Analysis {
    fn from(analysis: double_move::Analysis) -> Self {
        Self::DoubleMove(analysis)
    }
}

impl From<pile_pairs::Analysis> for Analysis {
    fn from(analysis: pile_pairs::Analysis) -> Self {
        Self::PilePairs(analysis)
    }
}

/// One solver for each game.
pub(crate) struct GameSolvers {
    double_move: DoubleMoveSolver,
    pile_pairs: PilePairsSolver,
}

impl GameSolvers {
    pub(crate) fn new(limits: &Limits, table_memory: usize) -> Self {
        Self {
            double_move: DoubleMoveSolver::new(limits, table_memory),
            pile_pairs: PilePairsSolver::new(limits, table_memory),
        }
    }

    #[inline]
    pub(crate) fn are_tables_ready(&self, shape: Shape, method: Method) -> bool {
        match shape {
            Shape::DoubleMove(size) => self.double_move.are_tables_ready(size, method),
            Shape::PilePairs(size) => self.pile_pairs.are_tables_ready(size, method),
        }
    }

    #[inline]
    pub(crate) fn solve(&self, position: Position, context: Context) -> Result<Answer, Cancelled> {
        Ok(match position {
            Position::DoubleMove(position) => {
                let PlanCounts { alice, bob } = self.double_move.solve(position, context)?;
                Answer::DoubleMove { alice, bob }
            }
            Position::PilePairs(position) => {
                Answer::PilePairs { first_player_wins: self.pile_pairs.solve(position, context)? }
            }
        })
    }

    pub(crate) fn analyze(
        &self,
        position: &Position,
        context: Context,
    ) -> Result<Analysis, Cancelled> {
        Ok(match position {
            Position::DoubleMove(position) => self.double_move.analyze(position, context)?.into(),
            Position::PilePairs(position) => self.pile_pairs.analyze(position, context)?.into(),
        })
    }

    pub(crate) fn usage(&self) -> TableUsage {
        let (Self { double_move, pile_pairs }, mut usage) = (self, TableUsage::default());
        double_move.add_usage(&mut usage);
        pile_pairs.add_usage(&mut usage);
        usage
    }
}
