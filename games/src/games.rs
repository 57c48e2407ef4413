//! The list of games. No other file has a `match` arm for a built-in game.
//!
//! Each game is a folder that implements [`Solve`] for the service and `Problem` for the judge.
//! All rules files count as one game, whose problem is known only once a file is loaded.
//! The enums here hold a value of whichever game, and other files reach that value through the
//! two macros. No match has a wildcard, so a new game does not compile until each is complete.

use strum::EnumCount;

use crate::double_move::{DoubleMove, DoubleMoveSolver, PlanCounts, PrefixSize};
use crate::engine::Context;
use crate::pile_pairs::{PilePairs, PilePairsSolver, PilesSize};
use crate::rules::{Case, Rules, RulesSolver, UnknownSize};
use crate::{
    Count, Field, Limits, Method, Solve, SolveError, TableUsage, double_move, pile_pairs, rules,
};

/// A game that perfectplay solves.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, EnumCount)]
pub enum Game {
    /// EGOI 2021, day 2, problem D.
    DoubleMove,
    /// CodeChef REC19D.
    PilePairs,
    /// Any game that a rules file describes.
    Rules,
}

impl Game {
    /// Every game, in the order of the variants.
    pub const ALL: [Self; Self::COUNT] = [Self::DoubleMove, Self::PilePairs, Self::Rules];
    /// Those that need no rules file.
    pub const BUILT_IN: [Self; Self::COUNT - 1] = [Self::DoubleMove, Self::PilePairs];

    /// The game of `answer`.
    #[inline]
    pub fn of_answer(answer: &Answer) -> Self {
        match answer {
            Answer::DoubleMove { .. } => Self::DoubleMove,
            Answer::PilePairs { .. } => Self::PilePairs,
            Answer::Rules { .. } => Self::Rules,
        }
    }
}

/// A game with all that the judge needs to know of it: its format, subtasks and tests.
#[derive(Clone, Debug)]
pub enum Contest {
    /// EGOI 2021, day 2, problem D.
    DoubleMove,
    /// CodeChef REC19D.
    PilePairs,
    /// The problem of this file.
    Rules(Rules),
}

impl Contest {
    /// That of `game`, if it is built in.
    pub fn of(game: Game) -> Option<Self> {
        match game {
            Game::DoubleMove => Some(Self::DoubleMove),
            Game::PilePairs => Some(Self::PilePairs),
            Game::Rules => None,
        }
    }

    /// Its game.
    pub fn game(&self) -> Game {
        match self {
            Self::DoubleMove => Game::DoubleMove,
            Self::PilePairs => Game::PilePairs,
            Self::Rules(_) => Game::Rules,
        }
    }
}

/// Matches on one of this module's enums, with the same code in every arm. There `G` stands for
/// the game's implementation of [`Solve`].
///
/// ```
/// use perfectplay_games::{DoubleMove, Method, Shape, Solve, match_game};
///
/// let shape = Shape::of(&DoubleMove::new(3, vec![])?.into());
/// assert_eq!(match_game!(shape, Shape<G>(size) => G::effort(size, Method::Direct)), 100);
/// # Ok::<(), perfectplay_games::Refusal>(())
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
            $Enum::Rules $(($inner))? => {
                $(type $G = $crate::rules::RulesSolver;)?
                $arm
            }
        }
    };
}

/// Like [`match_game!`], but names the game's implementation of `Problem`. Rules have none, and
/// get an arm of their own.
macro_rules! match_problem {
    ($value:expr, $Enum:ident $(($inner:pat))?, $problem:ident => $arm:expr, $rules:pat => $rules_arm:expr $(,)?) => {
        match $value {
            $Enum::DoubleMove $(($inner))? => {
                let $problem = &$crate::double_move::DoubleMoveProblem;
                $arm
            }
            $Enum::PilePairs $(($inner))? => {
                let $problem = &$crate::pile_pairs::PilePairsProblem;
                $arm
            }
            $rules => $rules_arm,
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

/// A borrowed [`Position`]. Unlike that, other crates can match on it with no wildcard.
#[derive(Clone, Copy, Debug)]
pub enum PositionRef<'a> {
    /// A Double Move prefix.
    DoubleMove(&'a DoubleMove),
    /// A game of pile pairs.
    PilePairs(&'a PilePairs),
    /// A case of a rules file.
    Rules(&'a Case),
}

impl<'a> PositionRef<'a> {
    /// Borrows `position`.
    #[inline]
    pub fn of(position: &'a Position) -> Self {
        match position {
            Position::DoubleMove(position) => Self::DoubleMove(position),
            Position::PilePairs(position) => Self::PilePairs(position),
            Position::Rules(case) => Self::Rules(case),
        }
    }

    /// Its game.
    #[inline]
    pub fn game(self) -> Game {
        match self {
            Self::DoubleMove(_) => Game::DoubleMove,
            Self::PilePairs(_) => Game::PilePairs,
            Self::Rules(_) => Game::Rules,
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
    /// Of a case of a rules file.
    Rules(UnknownSize),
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

impl From<UnknownSize> for Shape {
    fn from(size: UnknownSize) -> Self {
        Self::Rules(size)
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
    /// What a rules file answers to a case.
    Rules {
        /// The output, with no final line end.
        text: String,
    },
}

impl<'a> Field<'a> {
    /// The values of `answer`, in the order of [`Game::answer_fields`].
    #[inline]
    pub fn all_of(answer: &'a Answer) -> impl Iterator<Item = Self> {
        let (first, second) = match answer {
            Answer::DoubleMove { alice, bob } => (Self::Count(alice), Some(Self::Count(bob))),
            Answer::PilePairs { first_player_wins } => (Self::Flag(*first_player_wins), None),
            Answer::Rules { text } => (Self::Text(text), None),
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
    /// Of a case of a rules file.
    Rules(rules::Analysis),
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

impl From<rules::Analysis> for Analysis {
    fn from(analysis: rules::Analysis) -> Self {
        Self::Rules(analysis)
    }
}

/// One solver for each game.
pub(crate) struct GameSolvers {
    double_move: DoubleMoveSolver,
    pile_pairs: PilePairsSolver,
    pub(crate) rules: RulesSolver,
}

impl GameSolvers {
    pub(crate) fn new(limits: &Limits, table_memory: usize) -> Self {
        Self {
            double_move: DoubleMoveSolver::new(limits, table_memory),
            pile_pairs: PilePairsSolver::new(limits, table_memory),
            rules: RulesSolver::new(limits, table_memory),
        }
    }

    #[inline]
    pub(crate) fn are_tables_ready(&self, shape: Shape, method: Method) -> bool {
        match shape {
            Shape::DoubleMove(size) => self.double_move.are_tables_ready(size, method),
            Shape::PilePairs(size) => self.pile_pairs.are_tables_ready(size, method),
            Shape::Rules(size) => self.rules.are_tables_ready(size, method),
        }
    }

    #[inline]
    pub(crate) fn solve(&self, position: Position, context: Context) -> Result<Answer, SolveError> {
        Ok(match position {
            Position::DoubleMove(position) => {
                let PlanCounts { alice, bob } = self.double_move.solve(position, context)?;
                Answer::DoubleMove { alice, bob }
            }
            Position::PilePairs(position) => {
                Answer::PilePairs { first_player_wins: self.pile_pairs.solve(position, context)? }
            }
            Position::Rules(case) => Answer::Rules { text: self.rules.solve(case, context)? },
        })
    }

    pub(crate) fn analyze(
        &self,
        position: &Position,
        context: Context,
    ) -> Result<Analysis, SolveError> {
        Ok(match position {
            Position::DoubleMove(position) => self.double_move.analyze(position, context)?.into(),
            Position::PilePairs(position) => self.pile_pairs.analyze(position, context)?.into(),
            Position::Rules(case) => self.rules.analyze(case, context)?.into(),
        })
    }

    pub(crate) fn usage(&self) -> TableUsage {
        let (Self { double_move, pile_pairs, rules }, mut usage) = (self, TableUsage::default());
        double_move.add_usage(&mut usage);
        pile_pairs.add_usage(&mut usage);
        rules.add_usage(&mut usage);
        usage
    }
}
