//! One search's use of a game's table. It counts on its own, so that a look-up touches no shared
//! counter.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::keys::short_key;
use super::overlap::Overlap;
use super::recent_keys::RecentKeys;
use super::shared::Values;
use super::tiles::{RecentTiles, TILE_BYTES, TilePlace};
use crate::{Allowance, Fuel, IntegerState, Lease, Stop};

/// So much memory is not worth the touch of a shared counter.
const SMALL_BYTES: usize = 4 << 10;
/// From so many values on, a search is worth caches of its own.
const LONG_SEARCH: u64 = 10_000;

pub(crate) struct TableView<'a> {
    values: &'a Values,
    /// Called at each pause.
    pub(crate) watch: Option<&'a dyn Fn() -> Result<(), Stop>>,
    /// It pins the table, and covers what this search has `spent` on it since its counts were published.
    lease: Lease,
    recent_tiles: RecentTiles,
    recent_keys: Option<(RecentKeys, Lease)>,
    inserted: u64,
    overlap: Overlap,

    spent: usize,
    stored: u64,
    stored_in_tiles: u64,
    hits: u64,
    misses: u64,
}

impl<'a> TableView<'a> {
    pub(crate) fn new(values: &'a Values, allowance: &Arc<Allowance>) -> Result<Self, Stop> {
        let mut lease = Lease::new(allowance);
        lease.pin(values.reservation.bytes())?;
        let (recent_tiles, overlap) = Default::default();
        Ok(Self {
            values,
            watch: None,
            lease,
            recent_tiles,
            recent_keys: None,
            inserted: 0,
            overlap,

            spent: 0,
            stored: 0,
            stored_in_tiles: 0,
            hits: 0,
            misses: 0,
        })
    }

    pub(crate) fn pause(&self, fuel: &Fuel) -> Result<(), Stop> {
        fuel.pause()?;
        self.watch.map_or(Ok(()), |watch| watch())
    }

    #[inline]
    pub(crate) fn pause_if_due(&self, fuel: &Fuel) -> Result<(), Stop> {
        if fuel.is_pause_due() { self.pause(fuel) } else { Ok(()) }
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
    pub(crate) fn insert(&mut self, key: &[u8], value: i64) -> Result<(), Stop> {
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
    fn add_caches(&mut self) -> Result<(), Stop> {
        let bytes = RecentKeys::BYTES + RecentTiles::MANY_BYTES;
        if self.room() >= 16 * bytes {
            self.recent_keys = Some((RecentKeys::new(), self.lend(bytes)?));
            self.recent_tiles.keep_many();
        }
        Ok(())
    }

    /// Waits a while, if another search is finding the same values a moment earlier.
    pub(crate) fn wait_if_overtaken(&mut self) -> Result<(), Stop> {
        self.publish_counts();
        if self.overlap.should_wait(&self.values.counts) {
            self.lease.allowance().wait()
        } else {
            Ok(())
        }
    }

    /// Returns whether the state is new, if a tile has taken it.
    #[inline]
    fn insert_in_tile(&mut self, key: &[u8], value: i64) -> Result<Option<bool>, Stop> {
        let tiles = &self.values.tiles;
        let Some(place) = IntegerState::of(key).and_then(TilePlace::of) else { return Ok(None) };
        if let Some(is_new) = self.recent_tiles.insert(tiles, place, value) {
            return Ok(Some(is_new));
        }
        if !tiles.are_worth_more(self.stored_in_tiles, self.lease.allowance().budget().ceiling()) {
            return Ok(None);
        }
        self.have_spare(TILE_BYTES)?;
        if tiles.add(place) {
            self.pay(TILE_BYTES)?;
        }
        Ok(self.recent_tiles.insert(tiles, place, value))
    }

    /// Counts values that were found in the sweep, or among the fractions.
    pub(crate) fn count_hits(&mut self, count: usize) {
        self.hits += count as u64;
    }

    /// Counts a value that was added there.
    #[inline]
    pub(crate) fn count_new_value(&mut self) {
        self.misses += 1;
        self.stored += 1;
    }

    /// How much more a sweep may plan to hold. The rest is left to the search.
    pub(crate) fn room(&self) -> usize {
        (self.lease.allowance().budget().ceiling() / 32 * 21)
            .saturating_sub(self.values.reservation.bytes() + self.spent)
    }

    /// Whether the work has fuel for so many steps, which cannot pause.
    pub(crate) fn allows_operation(&self, steps: usize) -> bool {
        steps as u64 <= self.lease.allowance().fuel()
    }

    /// Covers memory that one operation holds and then frees.
    pub(crate) fn lend(&self, bytes: usize) -> Result<Lease, Stop> {
        let mut lease = self.lease.clone();
        lease.cover(bytes)?;
        Ok(lease)
    }

    /// Counts memory that the table is about to hold.
    pub(crate) fn pay(&mut self, bytes: usize) -> Result<(), Stop> {
        self.have_spare(bytes)?;

        self.spent += bytes;
        Ok(())
    }

    /// Makes room for `more` items in an array that the table holds.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        if more > items.capacity() - items.len() { self.grow(items, more) } else { Ok(()) }
    }

    #[cold]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Result<(), Stop> {
        let more = more.max(items.len() / 2).max(2);
        self.pay((items.len() + more - items.capacity()).saturating_mul(size_of::<T>()))?;
        // The items may be copied to a new place.
        let old_bytes = items.capacity() * size_of::<T>();
        let _old = if old_bytes > SMALL_BYTES { Some(self.lend(old_bytes)?) } else { None };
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
    ) -> Result<(), Stop> {
        if len > items.len() {
            self.reserve(items, len - items.len())?;
            items.resize(len, filler);
        }
        Ok(())
    }

    #[inline]
    fn have_spare(&mut self, bytes: usize) -> Result<(), Stop> {
        if self.spent > SMALL_BYTES {
            self.publish_counts();
        }
        self.lease.cover(self.spent.saturating_add(bytes))
    }

    fn publish_counts(&mut self) {
        let Values { reservation, traffic, counts, tiles, .. } = self.values;
        if self.misses > 0 || self.spent > 0 {
            self.lease.hand_over(mem::take(&mut self.spent), reservation);
            counts.entries.fetch_add(self.stored, Relaxed);
            tiles.states.fetch_add(mem::take(&mut self.stored_in_tiles), Relaxed);
            traffic.stored.fetch_add(mem::take(&mut self.stored), Relaxed);
            traffic.misses.fetch_add(mem::take(&mut self.misses), Relaxed);
        }
        traffic.hits.fetch_add(mem::take(&mut self.hits), Relaxed);
    }
}

impl Drop for TableView<'_> {
    fn drop(&mut self) {
        self.publish_counts();
    }
}
