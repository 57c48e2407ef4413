//! One search's use of a game's table. It counts on its own, so that a look-up touches no shared
//! counter.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use perfectplay_rules::{Allowance, Fallible, IntegerState, Lease};

use super::overlap::Overlap;
use super::recent_keys::RecentKeys;
use super::tiles::{RecentTiles, TILE_BYTES, TilePlace};
use super::values::short_key;
use super::{CaseBudget, Values};
use crate::rules::search::SharedSweep;

/// A search takes memory for its entries in steps of this.
const STEP_BYTES: usize = 4 << 10;
/// From so many values on, a search is worth caches of its own.
const LONG_SEARCH: u64 = 10_000;

pub(crate) struct Table<'a> {
    values: &'a Values,
    budget: &'a Arc<CaseBudget>,
    recent_tiles: RecentTiles,
    recent_keys: Option<(RecentKeys, Lease)>,
    inserted: u64,
    overlap: Overlap,
    /// Memory that is granted, and holds no entry yet.
    spare: usize,
    spent: usize,
    stored: u64,
    stored_in_tiles: u64,
    hits: u64,
    misses: u64,
}

impl<'a> Table<'a> {
    pub(crate) fn new(values: &'a Values, budget: &'a Arc<CaseBudget>) -> Self {
        let (recent_tiles, overlap) = Default::default();
        Self {
            values,
            budget,
            recent_tiles,
            recent_keys: None,
            inserted: 0,
            overlap,
            spare: 0,
            spent: 0,
            stored: 0,
            stored_in_tiles: 0,
            hits: 0,
            misses: 0,
        }
    }

    /// The stored value, unless it is below `least`.
    #[inline]
    pub(crate) fn get(&mut self, key: &[u8], least: i64) -> Option<i64> {
        let in_tile = match IntegerState::of(key).and_then(TilePlace::of) {
            Some(place) => self.recent_tiles.get(&self.values.tiles, place),
            None => None,
        };
        let is_enough = |value: &i64| *value >= least;
        let value = in_tile.filter(is_enough).or_else(|| self.get_by_key(key, least))?;
        self.hits += 1;
        Some(value)
    }

    #[inline]
    fn get_by_key(&mut self, key: &[u8], least: i64) -> Option<i64> {
        let is_enough = |value: &i64| *value >= least;
        if !self.values.has_keys.load(Relaxed) {
            return None;
        }
        let (Some((recent, _)), Some(short)) = (&mut self.recent_keys, short_key(key)) else {
            return self.values.get(key).filter(is_enough);
        };
        if let Some(value) = recent.get(short).filter(is_enough) {
            return Some(value);
        }
        let value = self.values.get(key).filter(is_enough)?;
        recent.insert(short, value);
        Some(value)
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: &[u8], value: i64) -> Fallible<()> {
        let is_new = match self.insert_in_tile(key, value)? {
            Some(is_new) => {
                self.stored_in_tiles += u64::from(is_new);
                is_new
            }
            None => {
                let bytes = Values::entry_bytes(key);
                self.have_spare(bytes)?;
                let is_new = self.values.insert(key, value);
                if is_new {
                    self.pay(bytes)?;
                }
                if let (Some((recent, _)), Some(key)) = (&mut self.recent_keys, short_key(key)) {
                    recent.insert(key, value);
                }
                is_new
            }
        };
        self.misses += 1;
        self.stored += u64::from(is_new);
        self.overlap.count(is_new);
        self.inserted += 1;
        if self.inserted == LONG_SEARCH { self.add_caches() } else { Ok(()) }
    }

    /// Gives a search that has turned out long its copies of recent entries.
    fn add_caches(&mut self) -> Fallible<()> {
        let bytes = RecentKeys::BYTES + RecentTiles::MANY_BYTES;
        if self.room() >= 16 * bytes {
            self.recent_keys = Some((RecentKeys::new(), self.lend(bytes)?));
            self.recent_tiles.keep_many();
        }
        Ok(())
    }

    /// Has the case wait a while, if another search is finding the same values a moment earlier.
    pub(crate) fn wait_if_overtaken(&mut self) {
        self.publish_counts();
        if self.overlap.should_wait(&self.values.counts) {
            self.ask_to_wait();
        }
    }

    /// Has the case wait a while at its next pause.
    pub(crate) fn ask_to_wait(&self) {
        self.budget.ask_to_wait();
    }

    /// Returns whether the state is new, if a tile has taken it.
    #[inline]
    fn insert_in_tile(&mut self, key: &[u8], value: i64) -> Fallible<Option<bool>> {
        let tiles = &self.values.tiles;
        let Some(place) = IntegerState::of(key).and_then(TilePlace::of) else { return Ok(None) };
        if let Some(is_new) = self.recent_tiles.insert(tiles, place, value) {
            return Ok(Some(is_new));
        }
        if !tiles.are_worth_more(self.stored_in_tiles, self.budget.store.ceiling) {
            return Ok(None);
        }
        self.have_spare(TILE_BYTES)?;
        if tiles.add(place) {
            self.pay(TILE_BYTES)?;
        }
        Ok(self.recent_tiles.insert(tiles, place, value))
    }

    pub(crate) fn sweep(&self) -> &'a SharedSweep {
        &self.values.sweep
    }

    /// Counts values that were found in the sweep.
    pub(crate) fn count_hits(&mut self, count: usize) {
        self.hits += count as u64;
    }

    /// Counts a value that was added to the sweep.
    #[inline]
    pub(crate) fn count_new_value(&mut self) {
        self.misses += 1;
        self.stored += 1;
    }

    /// How much more a sweep may plan to hold. The rest is left to the search.
    pub(crate) fn room(&self) -> usize {
        (self.budget.store.largest_case_bytes() / 4 * 3)
            .saturating_sub(self.values.bytes() + self.spent)
    }

    /// Whether the case may take so many steps without a pause.
    pub(crate) fn allows_operation(&self, steps: usize) -> bool {
        steps as u64 <= self.budget.longest_operation() as u64
    }

    /// Covers memory that one operation holds and then frees.
    pub(crate) fn lend(&self, bytes: usize) -> Fallible<Lease> {
        let mut lease = Lease::new(self.budget.clone());
        lease.cover(bytes)?;
        Ok(lease)
    }

    /// Counts memory that the table is about to hold.
    pub(crate) fn pay(&mut self, bytes: usize) -> Fallible<()> {
        self.have_spare(bytes)?;
        self.spare -= bytes;
        self.spent += bytes;
        Ok(())
    }

    /// Makes room for `more` items in an array that the table holds.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Fallible<()> {
        if more > items.capacity() - items.len() { self.grow(items, more) } else { Ok(()) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Fallible<()> {
        let more = more.max(items.len() / 2).max(2);
        self.pay((items.len() + more - items.capacity()).saturating_mul(size_of::<T>()))?;
        // The items may be copied to a new place.
        let old_bytes = items.capacity() * size_of::<T>();
        let _old = if old_bytes > STEP_BYTES { Some(self.lend(old_bytes)?) } else { None };
        items.reserve_exact(more);
        Ok(())
    }

    /// Makes such an array at least `len` long.
    #[inline]
    pub(crate) fn lengthen<T: Clone>(
        &mut self,
        items: &mut Vec<T>,
        len: usize,
        filler: T,
    ) -> Fallible<()> {
        if len > items.len() {
            self.reserve(items, len - items.len())?;
            items.resize(len, filler);
        }
        Ok(())
    }

    #[inline]
    fn have_spare(&mut self, bytes: usize) -> Fallible<()> {
        if self.spare < bytes {
            self.publish_counts();
            let more = bytes.max(STEP_BYTES);
            self.budget.take_to_store(more)?;
            self.spare += more;
        }
        Ok(())
    }

    fn publish_counts(&mut self) {
        let Values { reservation, counts, tiles, .. } = self.values;
        if self.misses > 0 || self.spent > 0 {
            reservation.bytes.fetch_add(mem::take(&mut self.spent), Relaxed);
            counts.entries.fetch_add(self.stored, Relaxed);
            tiles.states.fetch_add(mem::take(&mut self.stored_in_tiles), Relaxed);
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
