//! What tables hold, and how they are used.

use std::ops::AddAssign;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// The size and traffic of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TableStats {
    /// Entries held now.
    pub entries: u64,
    /// Memory charged to them.
    pub bytes: u64,
    /// Look-ups that found a value.
    pub hits: u64,
    /// Look-ups that led to computing one.
    pub misses: u64,
    /// Entries dropped to make room.
    pub evictions: u64,
}

impl AddAssign for TableStats {
    fn add_assign(&mut self, other: Self) {
        self.entries += other.entries;
        self.bytes += other.bytes;
        self.hits += other.hits;
        self.misses += other.misses;
        self.evictions += other.evictions;
    }
}

/// The counters that some tables share.
#[derive(Default)]
pub struct Traffic {
    pub(crate) stored: AtomicU64,
    pub(crate) evicted: AtomicU64,
    pub(crate) hits: AtomicU64,
    pub(crate) misses: AtomicU64,
}

impl Traffic {
    /// The counts now, for tables that take so many `bytes`.
    pub fn stats(&self, bytes: usize) -> TableStats {
        let [evictions, stored, hits, misses] =
            [&self.evicted, &self.stored, &self.hits, &self.misses]
                .map(|count| count.load(Relaxed));
        TableStats {
            entries: stored.saturating_sub(evictions),
            bytes: bytes as u64,
            hits,
            misses,
            evictions,
        }
    }
}
