//! The values that all searches of one game share.
//!
//! - Keys are stored and compared whole, so a hit is always the value of that very state.
//! - Only finished values go in, and none leaves while a search holds the table.
//! - Racing workers can store a state twice, with values that agree.
//! - No shard lock is held while a value is computed.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use super::blocks::Blocks;
use super::overlap::SharedCounts;
use super::tiles::{SHARDS, Tiles};
use crate::{Reservation, Traffic};

pub(crate) struct Values {
    pub(super) traffic: Arc<Traffic>,
    pub(super) tiles: Tiles,
    /// Values of 16 bits, and all others.
    pub(super) narrow: Blocks,
    pub(super) wide: Blocks,
    /// What fits no block: long keys, and the two least values.
    others: DashMap<Box<[u8]>, i64, RandomState>,
    has_others: AtomicBool,
    pub(crate) counts: SharedCounts,
    pub(super) reservation: Reservation,
}

impl Values {
    /// Each shard of a map fills two cache lines, and its smallest table about as much again.
    pub(crate) const EMPTY_BYTES: usize = 4 * SHARDS * 256;

    pub(crate) fn new(traffic: Arc<Traffic>, reservation: Reservation) -> Self {
        Self {
            traffic,
            tiles: Tiles::new(),
            narrow: Blocks::new(2, None),
            wide: Blocks::new(8, None),
            others: DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS),
            has_others: false.into(),
            counts: SharedCounts::default(),
            reservation,
        }
    }

    #[inline]
    pub(super) fn get_other(&self, key: &[u8]) -> Option<i64> {
        self.has_others.load(Relaxed).then(|| self.others.get(key).map(|value| *value))?
    }

    /// Returns whether the key is new. Of two values that agree, the greater says more.
    pub(super) fn insert_other(&self, key: &[u8], value: i64) -> bool {
        self.has_others.store(true, Relaxed);
        match self.others.entry(key.into()) {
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

    /// What [`Values::insert_other`] takes for a new key, in a map that has just doubled.
    pub(super) fn other_bytes(key: &[u8]) -> usize {
        let slot = ((size_of::<(Box<[u8]>, i64)>() + 1) * 16).div_ceil(7);
        slot + key.len().next_multiple_of(16) + key.len() / 8
    }
}

impl Drop for Values {
    fn drop(&mut self) {
        let SharedCounts { entries, dropped, .. } = &mut self.counts;
        let held = entries.get_mut().saturating_sub(*dropped.get_mut());
        self.traffic.evicted.fetch_add(held, Relaxed);
    }
}
