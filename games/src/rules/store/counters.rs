//! The counters of a store: its memory in use, and the traffic of its tables.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};

use perfectplay_search::TableStats;

#[derive(Default)]
pub(super) struct Counters {
    bytes: AtomicUsize,
    pub(super) ever_granted: AtomicU64,
    pub(super) stored: AtomicU64,
    pub(super) evicted: AtomicU64,
    pub(super) hits: AtomicU64,
    pub(super) misses: AtomicU64,
}

impl Counters {
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Adds `bytes`, unless the total would pass `limit`.
    pub(super) fn add_within(&self, bytes: usize, limit: usize) -> bool {
        let add = |used: usize| used.checked_add(bytes).filter(|&total| total <= limit);
        let is_added = self.bytes.try_update(Relaxed, Relaxed, add).is_ok();
        if is_added {
            self.ever_granted.fetch_add(bytes as u64, Relaxed);
        }
        is_added
    }

    pub(super) fn remove(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
    }

    pub(super) fn stats(&self) -> TableStats {
        let evictions = self.evicted.load(Relaxed);
        TableStats {
            entries: self.stored.load(Relaxed).saturating_sub(evictions),
            bytes: self.bytes() as u64,
            hits: self.hits.load(Relaxed),
            misses: self.misses.load(Relaxed),
            evictions,
        }
    }
}

/// Granted memory that outlives the case that has asked for it. It is given back on drop.
pub(super) struct Reservation {
    pub(super) counters: Arc<Counters>,
    pub(super) bytes: AtomicUsize,
}

impl Reservation {
    pub(super) fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.counters.remove(*self.bytes.get_mut());
    }
}
