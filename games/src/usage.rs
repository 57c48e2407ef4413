//! What the tables hold.

use perfectplay_search::TableStats;

/// What a solver's tables hold.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableUsage {
    /// The entries of the direct method, and those of rules files.
    pub direct: TableStats,
    /// The entries of the built-in games' search method.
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
