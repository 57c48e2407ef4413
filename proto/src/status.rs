//! The fields of `GetStatus` that have a type in the solver.

use perfectplay_solver::{Limits, TableStats};

use crate::v1;

impl From<TableStats> for v1::TableStatus {
    fn from(TableStats { entries, bytes, hits, misses, evictions }: TableStats) -> Self {
        Self { entries, bytes, hits, misses, evictions }
    }
}

impl From<v1::Limits> for Limits {
    fn from(v1::Limits { max_stones, max_pile, max_pairs, .. }: v1::Limits) -> Self {
        Self { max_stones, max_pile, max_pairs }
    }
}
