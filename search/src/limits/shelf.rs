//! Large things that workers share, and that go when their memory is needed and nobody uses them.

use std::hash::Hash;
use std::ops::Deref;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Weak};

use dashmap::DashMap;
use foldhash::fast::RandomState;

use super::{Budget, Evict};

/// A slot in the map, and the allocations that every entry has.
pub const SHELF_ENTRY_BYTES: usize = 512;

/// Values by key. Each pays for itself and its key, with a reservation of its own.
pub struct Shelf<K, V> {
    budget: Arc<Budget>,
    entries: DashMap<K, Arc<Shelved<V>>, RandomState>,
}

/// A value of a [`Shelf`]. It is not evicted while anyone else holds it.
pub struct Shelved<V> {
    value: V,
    last_used: AtomicU64,
}

impl<K: Hash + Eq + Send + Sync + 'static, V: Send + Sync + 'static> Shelf<K, V> {
    /// An empty one.
    pub fn new(budget: &Arc<Budget>) -> Arc<Self> {
        let entries = DashMap::with_hasher_and_shard_amount(RandomState::default(), 16);
        let shelf = Arc::new(Self { budget: Arc::clone(budget), entries });
        budget.add_holder(Arc::<Self>::downgrade(&shelf));
        shelf
    }

    /// How many values it has.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// The value of `key`. Workers that race may each `make` one, and all get the first.
    pub fn get_or<E>(
        &self,
        key: K,
        make: impl FnOnce() -> Result<V, E>,
    ) -> Result<Arc<Shelved<V>>, E> {
        let known = self.entries.get(&key).map(|entry| Arc::clone(&entry));
        let entry = match known {
            Some(entry) => entry,
            None => {
                let made = Arc::new(Shelved { value: make()?, last_used: u64::MAX.into() });
                Arc::clone(&self.entries.entry(key).or_insert(made))
            }
        };
        self.budget.stamp(&entry.last_used);
        Ok(entry)
    }

    /// A value that it has given before, unless that is gone. This needs no look-up.
    #[inline]
    pub fn get_again(&self, entry: &Weak<Shelved<V>>) -> Option<Arc<Shelved<V>>> {
        entry.upgrade().inspect(|entry| self.budget.stamp(&entry.last_used))
    }

    /// Forgets the value of `key`. Its memory is free once those who use it are done.
    pub fn remove(&self, key: &K) {
        self.entries.remove(key);
    }

    /// Drops the idle values for which `is_unwanted` says so.
    pub fn drop_idle(&self, is_unwanted: impl Fn(&K, &Shelved<V>) -> bool) {
        // Freeing a large value is slow, so it waits until no shard is locked.
        let mut dropped = Vec::new();
        self.entries.retain(|key, entry| {
            let goes = Arc::strong_count(entry) == 1 && is_unwanted(key, entry);
            dropped.extend(goes.then(|| Arc::clone(entry)));
            !goes
        });
    }
}

impl<K: Hash + Eq + Send + Sync + 'static, V: Send + Sync + 'static> Evict for Shelf<K, V> {
    fn evict(&self, time: u64) {
        self.drop_idle(|_, entry| entry.last_used.load(Relaxed) <= time);
    }
}

impl<V> Deref for Shelved<V> {
    type Target = V;

    fn deref(&self) -> &V {
        &self.value
    }
}
