//! Dense storage for states of one or two integers. Neighbouring states share a tile, so that most
//! look-ups take no hash and no lock.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU64};

use dashmap::{DashMap, Entry};
use foldhash::fast::RandomState;

use crate::IntegerState;

pub(super) const SHARDS: usize = 8;

/// A tile has 64 heaps, or 8 by 8 pairs.
const CELLS: usize = 64;
/// With its counts and its slot in the map.
pub(super) const TILE_BYTES: usize = size_of::<Tile>() + 160;
/// With fewer states than this, a tile takes more memory than the blocks would.
const LEAST_STATES_PER_TILE: u64 = 26;
/// A search fills its first tiles only later, so a game may have some that are still too empty.
const MOST_EMPTY_TILES: usize = 1_024;
const CEILING_BYTES_PER_EMPTY_TILE: usize = 256 << 10;
/// Both are powers of two.
const FEW_RECENT: usize = 8;
const MANY_RECENT: usize = 2_048;
/// A state that has this value is stored by its key.
const UNKNOWN: i64 = i64::MIN;

type Tile = [AtomicI64; CELLS];

#[derive(Clone, Copy)]
pub(super) struct TilePlace {
    tile: u64,
    cell: usize,
}

impl TilePlace {
    #[inline]
    pub(super) fn of(state: IntegerState) -> Option<Self> {
        let [a, b] = state.point.map(|integer| integer as u64);
        let (tile, cell) = match state.is_pair {
            false => (b / 64, b % 64),
            true if a.max(b) >> 32 == 0 => (1 << 63 | (a / 8) << 32 | (b / 8), a % 8 * 8 + b % 8),
            true => return None,
        };
        Some(Self { tile, cell: cell as usize })
    }
}

pub(super) struct Tiles {
    tiles: DashMap<u64, Arc<Tile>, RandomState>,
    count: AtomicU64,
    /// How many states they hold.
    pub(super) states: AtomicU64,
}

impl Tiles {
    pub(super) fn new() -> Self {
        let tiles = DashMap::with_hasher_and_shard_amount(RandomState::default(), SHARDS);
        Self { tiles, count: AtomicU64::new(0), states: AtomicU64::new(0) }
    }

    /// Whether the tiles are full enough for another, counting `more` states that are not in
    /// `states` yet. `ceiling` is the memory for all rules.
    pub(super) fn are_worth_more(&self, more: u64, ceiling: usize) -> bool {
        let empty = (ceiling / CEILING_BYTES_PER_EMPTY_TILE).min(MOST_EMPTY_TILES) as u64;
        self.count.load(Relaxed)
            < empty + (self.states.load(Relaxed) + more) / LEAST_STATES_PER_TILE
    }

    /// Returns whether the tile is new.
    pub(super) fn add(&self, place: TilePlace) -> bool {
        let Entry::Vacant(slot) = self.tiles.entry(place.tile) else { return false };
        slot.insert(Arc::new([const { AtomicI64::new(UNKNOWN) }; CELLS]));
        self.count.fetch_add(1, Relaxed);
        true
    }
}

/// The tiles that one search has used last.
#[derive(Default)]
pub(super) struct RecentTiles {
    few: [Recent; FEW_RECENT],
    /// It takes over in a long search.
    many: Vec<Recent>,
}

type Recent = Option<(u64, Arc<Tile>)>;

impl RecentTiles {
    pub(super) const MANY_BYTES: usize = MANY_RECENT * size_of::<Recent>();

    pub(super) fn keep_many(&mut self) {
        self.many.resize(MANY_RECENT, None);
    }

    #[inline]
    pub(super) fn get(&mut self, tiles: &Tiles, place: TilePlace) -> Option<i64> {
        Some(self.cell(tiles, place)?.load(Relaxed)).filter(|&value| value != UNKNOWN)
    }

    /// Returns whether the state is new, if it could be stored.
    #[inline]
    pub(super) fn insert(&mut self, tiles: &Tiles, place: TilePlace, value: i64) -> Option<bool> {
        let cell = self.cell(tiles, place).filter(|_| value != UNKNOWN)?;
        // Of two values that agree, the greater says more.
        Some(cell.fetch_max(value, Relaxed) == UNKNOWN)
    }

    #[inline]
    fn cell(&mut self, tiles: &Tiles, place: TilePlace) -> Option<&AtomicI64> {
        let all = if self.many.is_empty() { &mut self.few[..] } else { &mut self.many[..] };
        // Neighbours in a row, and in a column, get different places.
        let recent = &mut all[(place.tile + 1_027 * (place.tile >> 32)) as usize & (all.len() - 1)];
        if recent.as_ref().is_none_or(|(tile, _)| *tile != place.tile) {
            *recent = Some((place.tile, Arc::clone(&*tiles.tiles.get(&place.tile)?)));
        }
        Some(&recent.as_ref()?.1[place.cell])
    }
}
