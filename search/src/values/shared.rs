//! The values that all searches of one game share.
//!
//! - Keys are stored and compared whole, so a hit is always the value of that very state.
//! - Only finished values go in, and none leaves while a search holds the table.
//! - Racing workers can store a state twice, with values that agree.
//! - No shard lock is held while a value is computed.

use std::hash::Hash;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use super::keys::{ShortKey, short_key};
use super::overlap::SharedCounts;
use super::tiles::{SHARDS, Tiles};
use crate::{Reservation, Traffic};

pub(crate) struct Values {
    pub(super) traffic: Arc<Traffic>,
    pub(super) tiles: Tiles,
    /// Until this is set, a state that is in no tile needs no look-up in the maps.
    pub(super) has_keys: AtomicBool,
    /// By the length of the key: one word, two, or more.
    tiny: DashMap<u64, i64, RandomState>,
    short: DashMap<ShortKey, i64, RandomState>,
    long: DashMap<Box<[u8]>, i64, RandomState>,

    pub(crate) counts: SharedCounts,
    pub(super) reservation: Reservation,
}

/// A slot and its control byte, in a map that has just doubled and is 7/16 full.
const fn slot_bytes<K>() -> usize {
    ((size_of::<(K, i64)>() + 1) * 16).div_ceil(7)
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
    pub(crate) const EMPTY_BYTES: usize = 4 * SHARDS * 256;

    pub(crate) fn new(traffic: Arc<Traffic>, reservation: Reservation) -> Self {
        Self {
            traffic,
            tiles: Tiles::new(),
            has_keys: AtomicBool::new(false),
            tiny: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            short: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            long: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),

            counts: SharedCounts::default(),
            reservation,
        }
    }

    /// The value of a state that is in no tile.
    #[inline]
    pub(super) fn get(&self, key: &[u8]) -> Option<i64> {
        match short_key(key) {
            Some((key, 0)) => self.tiny.get(&key).map(|value| *value),
            Some(key) => self.short.get(&key).map(|value| *value),
            None => self.long.get(key).map(|value| *value),
        }
    }

    /// Returns whether the key is new.
    #[inline]
    pub(super) fn insert(&self, key: &[u8], value: i64) -> bool {
        if !self.has_keys.load(Relaxed) {
            self.has_keys.store(true, Relaxed);
        }
        match short_key(key) {
            Some((key, 0)) => store(&self.tiny, key, value),
            Some(key) => store(&self.short, key, value),
            None => store(&self.long, key.into(), value),
        }
    }

    /// What [`Values::insert`] takes for a new key.
    #[inline]
    pub(super) fn entry_bytes(key: &[u8]) -> usize {
        match short_key(key) {
            Some((_, 0)) => slot_bytes::<u64>(),
            Some(_) => slot_bytes::<ShortKey>(),
            None => slot_bytes::<Box<[u8]>>() + key.len().next_multiple_of(16) + key.len() / 8,
        }
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        self.traffic.evicted.fetch_add(*self.counts.entries.get_mut(), Relaxed);
    }
}
