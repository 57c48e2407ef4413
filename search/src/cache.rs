//! A transposition table for values that are cheap to lose: each can be found again without the others.
//!
//! - Keys are stored and compared whole, so a hit is always the value of that very key.
//! - Only finished values go in. Racing workers can store a key twice, with equal values.
//! - Each entry is charged its worst-case share of the map's capacity, and room is made before it
//!   goes in, so the cache stays within its share of the budget.
//! - No shard lock is held while a value is computed.

use std::hash::Hash;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use foldhash::fast::RandomState;
use parking_lot::{Condvar, Mutex};

use crate::limits::Evict;
use crate::{Budget, CANCEL_POLL, Cancel, Cancelled, Reservation, TableStats, Traffic};

/// DashMap's default of four shards a core makes two workers collide often.
pub(super) fn new_map<K: Hash + Eq, V>() -> DashMap<K, V, RandomState> {
    DashMap::with_hasher_and_shard_amount(RandomState::default(), 128)
}

struct Stored<V> {
    value: V,
    charge: u32,
    used: AtomicBool,
}

/// Values by key, within a share of a budget. Workers share it.
pub struct Cache<K, V> {
    map: DashMap<K, Stored<V>, RandomState>,
    budget: Arc<Budget>,
    share: usize,
    memory: Reservation,
    last_used: AtomicU64,
    traffic: Traffic,
    sweeping: Mutex<()>,
    claimed: Mutex<Vec<(K, Handover<V>)>>,
    released: Condvar,
}

/// Carries a value to the threads that wait for it, since the table may have no room for it.
type Handover<V> = Arc<OnceLock<V>>;

impl<K: Hash + Eq + Clone + Send + Sync + 'static, V: Clone + Send + Sync + 'static> Cache<K, V> {
    /// A slot and its control byte, in a map that has just doubled and is 7/16 full.
    const SLOT_BYTES: usize = ((size_of::<(K, Stored<V>)>() + 1) * 16).div_ceil(7);

    /// An empty one, which takes at most `share` bytes of `budget`.
    pub fn new(budget: &Arc<Budget>, share: usize) -> Arc<Self> {
        let (last_used, traffic, sweeping, claimed, released) = Default::default();
        let (map, memory) = (new_map(), budget.reservation(0));
        let cache = Arc::new(Self {
            map,
            budget: Arc::clone(budget),
            share,
            memory,
            last_used,
            traffic,
            sweeping,
            claimed,
            released,
        });
        budget.add_holder(Arc::<Self>::downgrade(&cache));
        cache
    }

    /// The value of `key`, for values so cheap that a race may as well compute them twice.
    #[inline]
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        self.get(&key).unwrap_or_else(|| {
            let value = compute();
            self.insert(key, value.clone(), 0);
            value
        })
    }

    /// The value of `key`. Threads that ask for one key together wait for the first of them.
    /// `compute` also returns the heap bytes of the key and the value.
    pub fn get_or_once(
        &self,
        key: &K,
        cancel: &Cancel,
        compute: impl FnOnce() -> Result<(V, usize), Cancelled>,
    ) -> Result<V, Cancelled> {
        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let mut claimed = self.claimed.lock();
        while let Some((_, handover)) = claimed.iter().find(|(other, _)| other == key) {
            let handover = Arc::clone(handover);
            cancel.check()?;
            self.released.wait_for(&mut claimed, CANCEL_POLL);
            if let Some(value) = handover.get() {
                self.traffic.hits.fetch_add(1, Relaxed);
                return Ok(value.clone());
            }
        }
        let handover = Handover::default();
        claimed.push((key.clone(), Arc::clone(&handover)));
        drop(claimed);
        let _claim = Claim { key, table: self };

        if let Some(value) = self.get(key) {
            return Ok(value);
        }
        let (value, heap_bytes) = compute()?;
        self.insert(key.clone(), value.clone(), heap_bytes);
        Ok(handover.get_or_init(|| value).clone())
    }

    #[inline]
    fn get(&self, key: &K) -> Option<V> {
        if self.share == 0 {
            return None;
        }
        let entry = self.map.get(key)?;
        // Reading first keeps a hot entry's cache line shared between cores.
        if !entry.used.load(Relaxed) {
            entry.used.store(true, Relaxed);
        }
        self.traffic.hits.fetch_add(1, Relaxed);
        Some(entry.value.clone())
    }

    fn insert(&self, key: K, value: V, heap_bytes: usize) {
        self.traffic.misses.fetch_add(1, Relaxed);
        let bytes = Self::SLOT_BYTES + heap_bytes;
        let Ok(charge) = u32::try_from(bytes) else { return };
        if bytes > self.share / 2 || !self.reserve(bytes) {
            return;
        }
        self.traffic.stored.fetch_add(1, Relaxed);
        let entry = Stored { value, charge, used: AtomicBool::new(false) };
        if let Some(twin) = self.map.insert(key, entry) {
            self.refund(&twin);
            self.traffic.stored.fetch_sub(1, Relaxed);
        }
    }

    fn reserve(&self, bytes: usize) -> bool {
        let add = |held: usize| Some(held + bytes).filter(|&total| total <= self.share);
        if add(self.memory.bytes()).is_none() {
            // Half goes, so that the cost of a sweep is spread over many inserts.
            self.sweep(self.share / 2);
        }
        // For the same reason, small entries seldom make others give up their memory.
        let may_evict = || bytes > 4_096 || self.traffic.misses.load(Relaxed).is_multiple_of(1_024);
        if !(self.budget.take(bytes, usize::MAX)
            || may_evict() && self.budget.make_room(bytes, usize::MAX))
        {
            return false;
        }
        self.budget.stamp(&self.last_used);
        let added = self.memory.bytes.try_update(Relaxed, Relaxed, add);
        added.inspect_err(|_| self.budget.give_back(bytes)).is_ok()
    }

    fn refund(&self, entry: &Stored<V>) {
        self.memory.bytes.fetch_sub(entry.charge as usize, Relaxed);
        self.budget.give_back(entry.charge as usize);
    }

    /// Evicts down to `target`, unless another thread is at it: skipping one insert beats waiting.
    fn sweep(&self, target: usize) {
        let Some(_sweeping) = self.sweeping.try_lock() else { return };
        let too_full = || self.memory.bytes() > target;
        // The first pass spares entries that were read since the last sweep, and clears their mark.
        for _pass in 0..2 {
            self.map.retain(|_, entry| {
                let keep = std::mem::take(entry.used.get_mut()) || !too_full();
                if !keep {
                    self.refund(entry);
                    self.traffic.evicted.fetch_add(1, Relaxed);
                }
                keep
            });
        }
        // `retain` alone frees no capacity.
        self.map.shrink_to_fit();
    }

    /// Its size and traffic.
    pub fn stats(&self) -> TableStats {
        self.traffic.stats(self.memory.bytes())
    }
}

impl<K: Hash + Eq + Clone + Send + Sync + 'static, V: Clone + Send + Sync + 'static> Evict
    for Cache<K, V>
{
    fn evict(&self, time: u64) {
        if self.memory.bytes() > 0 && self.last_used.load(Relaxed) <= time {
            self.sweep(0);
        }
    }
}

/// The right to compute one key. It is given up on drop, so a panic leaves nobody waiting.
struct Claim<'a, K: Eq, V> {
    key: &'a K,
    table: &'a Cache<K, V>,
}

impl<K: Eq, V> Drop for Claim<'_, K, V> {
    fn drop(&mut self) {
        self.table.claimed.lock().retain(|(key, _)| key != self.key);
        self.table.released.notify_all();
    }
}

#[cfg(test)]
mod tests {
    use std::{panic, thread};

    use std::time::Duration;

    use super::*;

    fn cache(share: usize) -> Arc<Cache<u64, u64>> {
        Cache::new(&Budget::new(2 * share), share)
    }

    #[test]
    fn capacity_stays_within_the_budget() {
        let budget = 1 << 20;
        let table = cache(budget);
        for key in 0..200_000 {
            assert_eq!(table.get_or(key, || key * 3), key * 3);
            if key % 500 == 0 {
                let allocated =
                    table.map.capacity() * 8 / 7 * (size_of::<(u64, Stored<u64>)>() + 1);
                assert!(allocated <= budget, "{allocated} bytes after {key} keys");
            }
        }
        let stats = table.stats();
        assert_eq!(stats.entries, table.map.len() as u64);
        assert_eq!(stats.entries + stats.evictions, 200_000);
    }

    #[test]
    fn an_entry_in_use_outlives_sweeps() {
        let table = cache(10_000);
        table.get_or(0, || 7);
        for key in 1..5_000 {
            table.get_or(key, || key);
            assert_eq!(table.get(&0), Some(7));
        }
        assert!(table.stats().evictions > 4_000);
    }

    #[test]
    fn computing_a_value_may_use_the_table() {
        fn triangle(table: &Cache<u64, u64>, n: u64) -> u64 {
            table.get_or(n, || if n == 0 { 0 } else { n + triangle(table, n - 1) })
        }
        assert_eq!(triangle(&cache(1 << 20), 500), 125_250);
    }

    #[test]
    fn threads_that_ask_together_compute_once() {
        let table = cache(1 << 20);
        let compute = || {
            thread::sleep(Duration::from_millis(50));
            Ok((7, 0))
        };
        thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(|| {
                    assert_eq!(table.get_or_once(&1, &Cancel::default(), compute), Ok(7))
                });
            }
        });
        assert_eq!((table.stats().misses, table.stats().hits), (1, 7));
    }

    #[test]
    fn a_value_too_large_to_store_still_reaches_those_who_wait_for_it() {
        let (table, cancel) = (cache(1 << 10), Cancel::default());
        thread::scope(|scope| {
            let compute = || {
                for _ in 0..4 {
                    scope.spawn(|| {
                        let again = || panic!("it is computed again");
                        assert_eq!(table.get_or_once(&1, &cancel, again), Ok(7));
                    });
                }
                // The list of claims and this thread hold the handover too.
                while Arc::strong_count(&table.claimed.lock()[0].1) < 6 {
                    thread::yield_now();
                }
                Ok((7, 1 << 20))
            };
            assert_eq!(table.get_or_once(&1, &cancel, compute), Ok(7));
        });
        assert_eq!(table.stats().entries, 0);
    }

    #[test]
    fn failed_work_stores_nothing_and_blocks_nobody() {
        let (table, cancel) = (cache(1 << 20), Cancel::default());
        assert_eq!(table.get_or_once(&1, &cancel, || Err(Cancelled)), Err(Cancelled));
        let panicking =
            panic::AssertUnwindSafe(|| table.get_or_once(&1, &cancel, || panic!("bug")));
        assert!(panic::catch_unwind(panicking).is_err());
        assert_eq!(table.stats().entries, 0);
        assert_eq!(table.get_or_once(&1, &cancel, || Ok((7, 0))), Ok(7));
    }
}
