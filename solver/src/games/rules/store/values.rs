//! The transposition table of one game.
//!
//! - Keys are stored and compared whole, so a hit is always the value of that very state.
//! - Only finished values go in, and none leaves while a search holds the table.
//! - Racing workers can store a state twice, with values that agree.
//! - No shard lock is held while a value is computed.

use std::hash::Hash;
use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;
use perfectplay_rules::{Fallible, Module};

use super::CaseBudget;
use super::counters::Reservation;

const SHARDS: usize = 8;
/// A search takes memory for its entries in steps of this.
const STEP_BYTES: usize = 4 << 10;

pub(crate) struct Values {
    /// A table keeps its module loaded.
    pub(super) module: Arc<Module>,
    pub(super) last_used: AtomicU64,
    pub(crate) is_discarded: AtomicBool,
    short: DashMap<u64, i64, RandomState>,
    long: DashMap<Box<[u8]>, i64, RandomState>,
    entries: AtomicU64,
    reservation: Reservation,
}

/// A slot and its control byte, in a map that has just doubled and is 7/16 full.
const fn slot_bytes<K>() -> usize {
    ((size_of::<(K, i64)>() + 1) * 16).div_ceil(7)
}

/// No key is the start of another, so zeros can pad it.
#[inline]
fn short_key(key: &[u8]) -> Option<u64> {
    if key.len() > 8 {
        return None;
    }
    Some(key.iter().rev().fold(0, |packed, &byte| packed << 8 | u64::from(byte)))
}

/// Returns whether the key is new. Of two values that agree, the greater says more.
#[inline]
fn store<K: Hash + Eq>(map: &DashMap<K, i64, RandomState>, key: K, value: i64) -> bool {
    match map.entry(key) {
        Entry::Occupied(mut known) => {
            known.insert(value.max(*known.get()));
            false
        }
        Entry::Vacant(place) => {
            place.insert(value);
            true
        }
    }
}

impl Values {
    /// Each shard fills two cache lines, and its smallest map about as much again.
    pub(super) const EMPTY_BYTES: usize = 2 * SHARDS * 256;

    pub(super) fn new(module: Arc<Module>, reservation: Reservation) -> Self {
        Self {
            module,
            last_used: AtomicU64::new(0),
            is_discarded: AtomicBool::new(false),
            short: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            long: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            entries: AtomicU64::new(0),
            reservation,
        }
    }

    pub(crate) fn bytes(&self) -> usize {
        self.reservation.bytes()
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        self.reservation.counters.evicted.fetch_add(*self.entries.get_mut(), Relaxed);
    }
}

/// One search's use of a table. It counts on its own, so that a look-up touches no shared counter.
pub(crate) struct Table<'a> {
    values: Arc<Values>,
    budget: &'a CaseBudget,
    /// Memory that is granted, and holds no entry yet.
    spare: usize,
    spent: usize,
    stored: u64,
    hits: u64,
    misses: u64,
}

impl<'a> Table<'a> {
    pub(crate) fn new(values: Arc<Values>, budget: &'a CaseBudget) -> Self {
        Self { values, budget, spare: 0, spent: 0, stored: 0, hits: 0, misses: 0 }
    }

    /// The stored value, unless it is below `least`.
    #[inline]
    pub(crate) fn get(&mut self, key: &[u8], least: i64) -> Option<i64> {
        let value = match short_key(key) {
            Some(key) => *self.values.short.get(&key)?,
            None => *self.values.long.get(key)?,
        };
        if value < least {
            return None;
        }
        self.hits += 1;
        Some(value)
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: &[u8], value: i64) -> Fallible<()> {
        let short = short_key(key);
        let bytes = match short {
            Some(_) => slot_bytes::<u64>(),
            None => slot_bytes::<Box<[u8]>>() + key.len().next_multiple_of(16) + key.len() / 8,
        };
        if self.spare < bytes {
            self.publish_counts();
            let more = bytes.max(STEP_BYTES);
            self.budget.take_to_store(more)?;
            self.spare += more;
        }
        let is_new = match short {
            Some(key) => store(&self.values.short, key, value),
            None => store(&self.values.long, key.into(), value),
        };
        self.misses += 1;
        if is_new {
            self.spare -= bytes;
            self.spent += bytes;
            self.stored += 1;
        }
        Ok(())
    }

    fn publish_counts(&mut self) {
        let Values { reservation, entries, .. } = &*self.values;
        if self.misses > 0 {
            reservation.bytes.fetch_add(mem::take(&mut self.spent), Relaxed);
            entries.fetch_add(self.stored, Relaxed);
            reservation.counters.stored.fetch_add(mem::take(&mut self.stored), Relaxed);
            reservation.counters.misses.fetch_add(mem::take(&mut self.misses), Relaxed);
        }
        reservation.counters.hits.fetch_add(mem::take(&mut self.hits), Relaxed);
    }
}

impl Drop for Table<'_> {
    fn drop(&mut self) {
        self.publish_counts();
        if self.spare > 0 {
            self.budget.give_back_unstored(self.spare);
        }
    }
}
