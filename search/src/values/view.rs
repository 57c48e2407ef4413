//! One search's use of a game's table. It counts on its own, so that a look-up touches no shared
//! counter.

use std::mem;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::block::LEAST_CODE;
use super::blocks::{Address, BlockView, Payer};
use super::overlap::Overlap;
use super::shared::Values;
use super::tiles::{RecentTiles, TILE_BYTES, TilePlace};
use crate::{Allowance, Fuel, IntegerState, Lease, Reservation, Side, Stop};

/// A longer key would waste too much in the empty slots of a block.
const LONGEST_IN_BLOCK: usize = 96;
/// The codes of 0 in the two tables of blocks.
const NARROW_ZERO: i64 = 1 << 15;
const WIDE_ZERO: u64 = 1 << 63;
/// So much memory is not worth the touch of a shared counter.
const SMALL_BYTES: usize = 4 << 10;
/// From so many values on, a search is worth a larger cache of tiles.
const LONG_SEARCH: u64 = 10_000;

pub(crate) struct TableView<'a> {
    values: &'a Values,
    /// Called at each pause.
    pub(crate) watch: Option<&'a dyn Fn() -> Result<(), Stop>>,
    /// It pins the table, and covers what this search has `spent` on it since its counts were published.
    lease: Lease,
    recent_tiles: RecentTiles,
    tiles_lease: Option<Lease>,
    narrow: BlockView<'a>,
    wide: BlockView<'a>,
    inserted: u64,
    overlap: Overlap,

    spent: usize,
    stored: u64,
    stored_in_tiles: u64,
    dropped: u64,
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
            tiles_lease: None,
            narrow: BlockView::new(&values.narrow),
            wide: BlockView::new(&values.wide),
            inserted: 0,
            overlap,

            spent: 0,
            stored: 0,
            stored_in_tiles: 0,
            dropped: 0,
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
        let is_in_narrow = key.len() <= LONGEST_IN_BLOCK && self.values.narrow.is_used();
        let narrow = is_in_narrow
            .then(|| self.get_narrow(&self.narrow.address(key, Side::Left), key))
            .flatten();
        narrow.filter(is_enough).or_else(|| self.get_rare(key, least))
    }

    /// Where the value of `key` is, if it has 16 bits and is in no tile.
    #[inline(always)]
    pub(crate) fn address(&self, key: (&[u8], u128)) -> Address {
        self.narrow.address_with_head(key, Side::Left)
    }

    /// See [`BlockView::prefetch`].
    #[inline(always)]
    pub(crate) fn prefetch(&self, address: &Address) {
        self.narrow.prefetch(address);
    }

    #[inline(always)]
    pub(crate) fn get_narrow(&mut self, address: &Address, key: &[u8]) -> Option<i64> {
        self.narrow.get(address, key).map(|code| code as i64 - NARROW_ZERO)
    }

    /// The value of a state that has a long key or a large value.
    #[inline]
    pub(crate) fn get_rare(&mut self, key: &[u8], least: i64) -> Option<i64> {
        let is_enough = |value: &i64| *value >= least;
        let is_in_wide = key.len() <= LONGEST_IN_BLOCK && self.values.wide.is_used();
        let code =
            is_in_wide.then(|| self.wide.get(&self.wide.address(key, Side::Left), key)).flatten();
        let wide = code.map(|code| (code ^ WIDE_ZERO) as i64);
        wide.filter(is_enough).or_else(|| self.values.get_other(key).filter(is_enough))
    }

    #[inline]
    pub(crate) fn insert(&mut self, key: &[u8], value: i64) -> Result<(), Stop> {
        match self.insert_in_tile(key, value)? {
            Some(is_new) => {
                self.stored_in_tiles += u64::from(is_new);
                self.count_found(is_new);
            }
            None => _ = self.insert_by_key(key, value)?,
        }
        self.inserted += 1;
        if self.inserted == LONG_SEARCH && self.room() >= 16 * RecentTiles::MANY_BYTES {
            self.tiles_lease = Some(self.lend(RecentTiles::MANY_BYTES)?);
            self.recent_tiles.keep_many();
        }
        Ok(())
    }

    /// Stores a value in no tile, and returns whether the state is new.
    pub(crate) fn insert_by_key(&mut self, key: &[u8], value: i64) -> Result<bool, Stop> {
        let (blocks, code) = match u16::try_from(value.saturating_add(NARROW_ZERO)).map(u64::from) {
            Ok(code @ LEAST_CODE..) => (&mut self.narrow, code),
            _ => (&mut self.wide, value as u64 ^ WIDE_ZERO),
        };
        let is_new = if key.len() <= LONGEST_IN_BLOCK && code >= LEAST_CODE {
            let (lease, dropped) = (&mut self.lease, &mut self.dropped);
            let payer = Payer { lease, reservation: &self.values.reservation, dropped };
            // Of two values that agree, the greater says more.
            let merge = |known: Option<u64>| known.unwrap_or(0).max(code);
            blocks.store((&blocks.address(key, Side::Left), key), merge, payer)?
        } else {
            let bytes = Values::other_bytes(key);
            self.have_spare(bytes)?;
            let is_new = self.values.insert_other(key, value);
            self.pay(if is_new { bytes } else { 0 })?;
            is_new
        };
        self.count_found(is_new);
        Ok(is_new)
    }

    #[inline]
    fn count_found(&mut self, is_new: bool) {
        self.count_search(is_new);
        self.overlap.count(is_new);
    }

    /// Counts the search of a state, which may have been stored before.
    #[inline]
    pub(crate) fn count_search(&mut self, is_new: bool) {
        self.misses += 1;
        self.stored += u64::from(is_new);
    }

    /// The memory of the table.
    pub(crate) fn reservation(&self) -> &Reservation {
        &self.values.reservation
    }

    /// Pays for other blocks of the same game.
    #[inline]
    pub(crate) fn payer(&mut self) -> Payer<'_> {
        let (lease, dropped) = (&mut self.lease, &mut self.dropped);
        Payer { lease, reservation: &self.values.reservation, dropped }
    }

    /// Call it before a pause of a long search.
    pub(crate) fn let_go(&mut self) {
        self.narrow.let_go();
        self.wide.let_go();
        self.publish_counts();
    }

    /// Waits a while, if another search is finding the same values a moment earlier.
    pub(crate) fn wait_if_overtaken(&mut self) -> Result<(), Stop> {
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

    /// Counts values that were found without [`TableView::get`].
    #[inline]
    pub(crate) fn count_hits(&mut self, count: usize) {
        self.hits += count as u64;
    }

    /// How much more a sweep may plan to hold. The rest is left to the search.
    pub(crate) fn room(&self) -> usize {
        self.most_room().saturating_sub(self.values.reservation.bytes() + self.spent)
    }

    /// The room beside an empty table.
    pub(crate) fn most_room(&self) -> usize {
        self.lease.allowance().budget().ceiling() / 32 * 21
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
        if self.dropped > 0 {
            counts.dropped.fetch_add(self.dropped, Relaxed);
            traffic.evicted.fetch_add(mem::take(&mut self.dropped), Relaxed);
        }
        traffic.hits.fetch_add(mem::take(&mut self.hits), Relaxed);
    }
}

impl Drop for TableView<'_> {
    fn drop(&mut self) {
        self.publish_counts();
    }
}
