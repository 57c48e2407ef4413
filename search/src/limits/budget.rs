//! One ceiling on the memory of all tables, caches and running work.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::Stop;

/// Keeps things that can be found again.
pub(crate) trait Evict: Send + Sync {
    /// Drops those that nobody has used since the budget's clock showed `time`.
    fn evict(&self, time: u64);
}

/// Memory is granted before it is used. To make room, what is idle goes, the oldest first.
pub struct Budget {
    ceiling: usize,
    /// The most for one piece of work, and the error past it.
    pub(super) most_for_one: (usize, Stop),
    used: Arc<AtomicUsize>,
    pub(super) ever_granted: AtomicU64,
    /// It counts uses, to tell which were recent.
    clock: AtomicU64,
    holders: Mutex<Vec<Weak<dyn Evict>>>,
}

/// Granted memory of something that outlives the work that made it. It is given back on drop.
#[derive(Debug)]
pub struct Reservation {
    used: Arc<AtomicUsize>,
    pub(crate) bytes: AtomicUsize,
}

impl Budget {
    /// One piece of work may have seven eighths of it, which leaves room for small ones beside it.
    pub fn new(ceiling: usize) -> Arc<Self> {
        Self::with(ceiling, (ceiling / 8 * 7, Stop::TooLarge(ceiling)))
    }

    /// For work that shares its memory with no other.
    pub fn for_one(bytes: usize) -> Arc<Self> {
        Self::with(usize::MAX, (bytes, Stop::PastOwnBudget(bytes)))
    }

    fn with(ceiling: usize, most_for_one: (usize, Stop)) -> Arc<Self> {
        let (used, ever_granted, clock, holders) = Default::default();
        Arc::new(Self { ceiling, most_for_one, used, ever_granted, clock, holders })
    }

    /// The most that may be in use.
    pub fn ceiling(&self) -> usize {
        self.ceiling
    }

    /// What is in use now.
    pub fn used(&self) -> usize {
        self.used.load(Relaxed)
    }

    /// The sum of all that allowances have granted, whether or not it is still held.
    pub fn ever_granted(&self) -> u64 {
        self.ever_granted.load(Relaxed)
    }

    /// A reservation of `bytes` that have been taken.
    pub(crate) fn reservation(&self, bytes: usize) -> Reservation {
        Reservation { used: Arc::clone(&self.used), bytes: bytes.into() }
    }

    pub(crate) fn add_holder(&self, holder: Weak<dyn Evict>) {
        self.holders.lock().push(holder);
    }

    /// Notes in `last_used` that something is used now.
    #[inline]
    pub(crate) fn stamp(&self, last_used: &AtomicU64) {
        // Reading first keeps the cache lines shared between cores while one thing is in use.
        if last_used.load(Relaxed) != self.clock.load(Relaxed) {
            last_used.store(self.clock.fetch_add(1, Relaxed) + 1, Relaxed);
        }
    }

    /// Takes `bytes` for someone who will then hold `held`, unless that leaves too little free. The
    /// more one holds, the more must stay free, so that large work never shuts out small work.
    #[inline]
    pub(crate) fn take(&self, bytes: usize, held: usize) -> bool {
        let add = |used: usize| used.checked_add(bytes).filter(|&total| total <= self.limit(held));
        self.used.try_update(Relaxed, Relaxed, add).is_ok()
    }

    fn limit(&self, held: usize) -> usize {
        self.ceiling - held.saturating_mul(4).min(self.ceiling / 16)
    }

    /// Evicts, and then takes.
    #[cold]
    pub(crate) fn make_room(&self, bytes: usize, held: usize) -> bool {
        // Some more is freed than is needed, or every grant would look through all entries.
        let target = self.limit(held).saturating_sub(bytes + self.ceiling / 8);
        let holders = Vec::from_iter(self.holders.lock().iter().filter_map(Weak::upgrade));
        let now = self.clock.load(Relaxed);
        for age in (0..=now.max(1).ilog2() + 1).rev().map(|bits| (1 << bits) / 2) {
            holders.iter().for_each(|holder| holder.evict(now.saturating_sub(age)));
            if self.used() <= target {
                break;
            }
        }
        self.take(bytes, held)
    }

    pub(crate) fn give_back(&self, bytes: usize) {
        self.used.fetch_sub(bytes, Relaxed);
    }
}

impl Reservation {
    /// Its size.
    pub fn bytes(&self) -> usize {
        self.bytes.load(Relaxed)
    }

    /// Gives a part back.
    pub(crate) fn release(&self, bytes: usize) {
        self.bytes.fetch_sub(bytes, Relaxed);
        self.used.fetch_sub(bytes, Relaxed);
    }

    /// Takes over another reservation of the same budget.
    pub fn absorb(&self, other: Self) {
        self.bytes.fetch_add(other.bytes.swap(0, Relaxed), Relaxed);
    }
}

impl Drop for Reservation {
    fn drop(&mut self) {
        self.used.fetch_sub(*self.bytes.get_mut(), Relaxed);
    }
}
