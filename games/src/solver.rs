//! Applies the limits to a position, and hands it to the solver of its game.

use crate::engine::Context;
use crate::games::GameSolvers;
use crate::rules::RulesSolver;
use crate::{
    Analysis, Answer, Cancel, Cancelled, CoreBudget, Limits, Method, Position, Refusal, Shape,
    TableUsage,
};

/// Solves positions of every game. All threads that share one share its tables.
pub struct Solver {
    limits: Limits,
    cores: CoreBudget,
    games: GameSolvers,
}

/// Why a solve gave no answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SolveError {
    /// The position is past a limit, or its rules have a mistake.
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// The caller gave up.
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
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
        let limits = limits.at_most_highest();
        Self {
            limits,
            cores: CoreBudget::new(cores),
            games: GameSolvers::new(&limits, table_memory),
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

    /// The solver of rules files, for callers that share a worker among cases.
    pub fn rules(&self) -> &RulesSolver {
        &self.games.rules
    }

    /// The exact value of `position`.
    #[inline]
    pub fn solve(
        &self,
        position: Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Answer, SolveError> {
        Shape::of(&position).admit(&self.limits, method)?;
        self.games.solve(position, Context { method, cancel, cores: &self.cores })
    }

    /// The value of every distinct move in `position`.
    pub fn analyze(
        &self,
        position: &Position,
        method: Method,
        cancel: &Cancel,
    ) -> Result<Analysis, SolveError> {
        Shape::of(position).admit_analysis(&self.limits, method)?;
        self.games.analyze(position, Context { method, cancel, cores: &self.cores })
    }

    /// Whether a position of this shape takes a few milliseconds at most, table growth included.
    /// Tables never shrink in reach, so a yes stays true.
    #[inline]
    pub fn is_quick(&self, shape: Shape, method: Method) -> bool {
        const QUICK_NANOS: u64 = 1_000_000;
        shape.effort(method) <= QUICK_NANOS && self.games.are_tables_ready(shape, method)
    }

    /// The same for an analysis, whose reply is then below 30 KiB too.
    pub fn is_quick_analysis(&self, shape: Shape, method: Method) -> bool {
        self.is_quick(shape, method) && shape.is_analysis_small()
    }

    /// What the tables hold now.
    pub fn usage(&self) -> TableUsage {
        self.games.usage()
    }
}
