//! What the service needs to know of a game: what a position costs, its answer, and its analysis.

use crate::engine::Context;
use crate::{Limits, Method, Refusal, SolveError, TableStats};

/// The solver of one game, with its tables. All workers share one.
pub trait Solve: Sync {
    /// The game's name in flags, reports and metrics.
    const NAME: &'static str;
    /// The names of the values that make up an answer, in the order in which they are printed.
    const ANSWER_FIELDS: &'static [&'static str];

    /// A valid position.
    type Position;
    /// The few numbers that decide what a position costs. The server reads them off a request, and
    /// so refuses or queues a position before it allocates anything for it.
    type Size: Copy;
    /// The exact value of a position.
    type Answer;
    /// A position with its moves valued.
    type Analysis;
    /// What can stop the work on a position that was admitted.
    type Error: Into<SolveError>;

    /// A solver with empty tables. Entries that can be evicted stay within `table_memory` bytes.
    fn new(limits: &Limits, table_memory: usize) -> Self;

    /// Measures `position`.
    fn size(position: &Self::Position) -> Self::Size;

    /// Refuses a position that is too large to solve, naming the limit.
    fn admit(size: Self::Size, limits: &Limits, method: Method) -> Result<(), Refusal>;

    /// Refuses a position whose analysis might take more than 2 MB.
    fn admit_analysis(size: Self::Size) -> Result<(), Refusal>;

    /// Roughly the nanoseconds of one solve, not counting the growth of tables, which is paid only
    /// once. It sizes batches, so only its order of magnitude matters.
    fn effort(size: Self::Size, method: Method) -> u64;

    /// An upper bound on the characters in the answer.
    fn answer_len(size: Self::Size) -> usize;

    /// Whether the tables need at most a few milliseconds to grow far enough. A yes must stay true.
    fn are_tables_ready(&self, size: Self::Size, method: Method) -> bool;

    /// Whether an analysis adds at most a few milliseconds to a solve, and is below 30 KiB.
    fn is_analysis_small(size: Self::Size) -> bool;

    /// Solves a position that [`Solve::admit`] has let through.
    fn solve(
        &self,
        position: Self::Position,
        context: Context,
    ) -> Result<Self::Answer, Self::Error>;

    /// Values the moves of a position that both checks have let through.
    fn analyze(
        &self,
        position: &Self::Position,
        context: Context,
    ) -> Result<Self::Analysis, Self::Error>;

    /// Adds what the tables hold now to `usage`.
    fn add_usage(&self, usage: &mut TableUsage);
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
    /// The rules files that are loaded.
    pub rules_files: u64,
    /// The games of those files that have a table: one for each choice of parameters.
    pub rules_games: u64,
}
