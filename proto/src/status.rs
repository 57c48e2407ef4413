//! The fields of `GetStatus` that have a type in the solver.

use std::time::Duration;

use perfectplay_problem::Limits;
use perfectplay_search::TableStats;

use crate::v1;

impl From<TableStats> for v1::TableStatus {
    fn from(TableStats { entries, bytes, hits, misses, evictions }: TableStats) -> Self {
        Self { entries, bytes, hits, misses, evictions }
    }
}

impl From<v1::Limits> for Limits {
    fn from(limits: v1::Limits) -> Self {
        let v1::Limits { max_stones, max_pile, max_pairs, takes_rules, .. } = limits;
        let max_case_time = Duration::from_millis(limits.max_case_millis);
        Self { max_stones, max_pile, max_pairs, max_case_time, takes_rules }
    }
}
