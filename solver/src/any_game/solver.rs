use crate::engine::Context;
use crate::{
    Analysis, Answer, Cancel, Cancelled, CoreBudget, Game, Limits, Method, Position, Refusal,
    Shape, TableStats, double_move, pile_pairs,
};

/// Solves positions of every game. All threads that share one share its tables.
pub struct Solver {
    limits: Limits,
    cores: CoreBudget,
    double_move: double_move::Tables,
    pile_pairs: pile_pairs::Tables,
}

/// Why a solve gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The position is past a limit.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The caller gave up.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// What a solver's tables hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableUsage {
    /// The transposition table's entries for the direct method.
    pub direct: TableStats,
    /// Its entries for the search method.
    pub search: TableStats,
    /// The Grundy table answers every pair with piles up to this.
    pub grundy_pile: u32,
    /// The Grundy table's memory.
    pub grundy_bytes: u64,
}

impl Default for Solver {
    fn default() -> Self {
        Self::new(Limits::default(), Self::DEFAULT_TABLE_MEMORY, 1)
    }
}

impl Solver {
    /// The usual ceiling on the direct method's entries.
    pub const DEFAULT_TABLE_MEMORY: usize = 256 << 20;

    /// A solver with empty tables, which keeps at most `cores` cores busy with one position.
    pub fn new(limits: Limits, table_memory: usize, cores: usize) -> Self {
        let limits = Limits {
            max_stones: limits.max_stones.min(Limits::HIGHEST.max_stones),
            max_pile: limits.max_pile.min(Limits::HIGHEST.max_pile),
            ..limits
        };
        Self {
            limits,
            cores: CoreBudget::new(cores),
            double_move: double_move::Tables::new(table_memory),
            pile_pairs: pile_pairs::Tables::new(limits.max_pile),
        }
    }

    /// The limits in force.
    pub fn limits(&self) -> &Limits {
        &self.limits
    }

    /// The count of busy cores, from which each worker should take a permit.
    pub fn cores(&self) -> &CoreBudget {
        &self.cores
    }

    /// The exact value of `position`.
    #[inline]
    pub fn solve(
        &self,
        position: Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Answer, SolveError> {
        self.limits.admit(Shape::of(&position), method)?;
        let context = Context { method, cancel, cores: &self.cores };
        Ok(match position {
            Position::DoubleMove(position) => self.double_move.solve(position, context)?,
            Position::PilePairs(position) => self.pile_pairs.solve(&position, context)?,
        })
    }

    /// The value of every distinct move in `position`.
    pub fn analyze(
        &self,
        position: &Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Analysis, SolveError> {
        self.limits.admit_analysis(Shape::of(position), method)?;
        let context = Context { method, cancel, cores: &self.cores };
        Ok(match position {
            Position::DoubleMove(position) => {
                Analysis::DoubleMove(self.double_move.analyze(position, context)?)
            }
            Position::PilePairs(position) => {
                Analysis::PilePairs(self.pile_pairs.analyze(position, context)?)
            }
        })
    }

    /// Whether a position of this shape takes a few milliseconds at most, table growth included.
    /// Tables never shrink in reach, so a yes stays true.
    #[inline]
    pub fn is_quick(&self, shape: Shape, method: Method) -> bool {
        const QUICK_NANOS: u64 = 1_000_000;
        shape.effort(method) <= QUICK_NANOS
            && match (shape.game, method) {
                (Game::DoubleMove, Method::Direct) => true,
                (Game::DoubleMove, Method::Search) => shape.extent <= 20,
                (Game::PilePairs, Method::Direct) => {
                    shape.pairs == 1 || shape.extent <= self.pile_pairs.reach().max(600).into()
                }
                (Game::PilePairs, Method::Search) => shape.extent <= 50,
            }
    }

    /// The same for an analysis, whose reply is then below 32 KiB too.
    pub fn is_quick_analysis(&self, shape: Shape, method: Method) -> bool {
        self.is_quick(shape, method)
            && match shape.game {
                Game::DoubleMove => shape.extent <= 100,
                Game::PilePairs => shape.pairs <= 200 && shape.extent <= 600,
            }
    }

    /// What the tables hold now.
    pub fn usage(&self) -> TableUsage {
        let searches = [self.double_move.search_stats(), self.pile_pairs.search_stats()];
        TableUsage {
            direct: self.double_move.direct_stats(),
            search: searches.into_iter().sum(),
            grundy_pile: self.pile_pairs.reach(),
            grundy_bytes: self.pile_pairs.grundy_bytes(),
        }
    }
}
