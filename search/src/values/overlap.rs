//! Notices when two searches of one game do the same work.
//!
//! Both try the moves in the same order, so the later one catches up, and from then on they find
//! each value at almost the same time. It is cheaper for one of them to wait, and then to look the
//! values up. Searches of different parts of a game go on side by side.

use std::mem;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

/// What all searches of one game have done.
#[derive(Default)]
pub(crate) struct SharedCounts {
    pub(crate) entries: AtomicU64,
    /// How many of those have been forgotten.
    pub(super) dropped: AtomicU64,
    /// How often one of them has waited for another.
    waits: AtomicU64,
}

/// What one search has seen since its last pause.
#[derive(Default)]
pub(super) struct Overlap {
    new: u64,
    repeated: u64,
    /// The table's counts at that pause.
    entries: u64,
    waits: u64,
}

impl Overlap {
    #[inline]
    pub(super) fn count(&mut self, is_new: bool) {
        self.new += u64::from(is_new);
        self.repeated += u64::from(!is_new);
    }

    /// Call it at each pause, once the search's own entries are counted in `shared`.
    pub(super) fn should_wait(&mut self, shared: &SharedCounts) -> bool {
        let (entries, waits) = (shared.entries.load(Relaxed), shared.waits.load(Relaxed));
        let since = mem::replace(self, Self { new: 0, repeated: 0, entries, waits });
        let is_other_at_work = since.entries > 0 && entries > since.entries + since.new;
        // Both see the overlap, and only the first to say so may wait.
        let must_wait = is_other_at_work
            && since.repeated > since.new / 8
            && shared
                .waits
                .compare_exchange(since.waits, since.waits + 1, Relaxed, Relaxed)
                .is_ok();
        self.waits += u64::from(must_wait);
        must_wait
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn at_work(counts: &SharedCounts, is_new: bool) -> Overlap {
        let mut overlap = Overlap::default();
        assert!(!overlap.should_wait(counts));
        overlap.count(is_new);
        overlap
    }

    #[test]
    fn of_two_searches_that_repeat_each_other_just_one_waits() {
        let counts = SharedCounts { entries: 5.into(), ..SharedCounts::default() };
        let [mut first, mut second, mut elsewhere] =
            [false, false, true].map(|is_new| at_work(&counts, is_new));
        counts.entries.store(9, Relaxed);
        assert!(!elsewhere.should_wait(&counts));
        assert!(first.should_wait(&counts) && !second.should_wait(&counts));
    }

    #[test]
    fn a_search_does_not_wait_for_one_that_has_ended() {
        let counts = SharedCounts { entries: 5.into(), ..SharedCounts::default() };
        assert!(!at_work(&counts, false).should_wait(&counts));
    }
}
