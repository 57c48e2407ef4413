//! What pruned searches have proved of states. This table may forget, which only costs time.

use std::ops::Neg;

use crate::values::{Address, BlockView, Blocks, TableView, WORTHS};
use crate::{Halt, Side};

/// Stands for no bound.
pub(super) const ENDLESS: i64 = 1 << 60;
/// The largest score that the table takes.
pub(super) const MOST_SCORE: i64 = (1 << 42) - 1;
pub(super) const TOO_LARGE: Halt = Halt::Unsupported("scores from 2^42 up");
/// The same for its narrow entries. One more stands for no bound.
const MOST_NARROW: i64 = 62;
/// A wide entry holds one bound, and how far the other is from it if that is less than this.
const NO_GAP: i64 = 127;

/// A value is at least `least` and at most `most`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Bounds {
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Bounds {
    pub(super) const ANY: Self = Self { least: -ENDLESS, most: ENDLESS };

    #[inline]
    pub(super) fn exactly(value: i64) -> Self {
        Self { least: value, most: value }
    }

    /// What follows from both.
    #[inline]
    pub(super) fn and(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.min(other.most) }
    }

    /// The bounds of the greater of two values.
    #[inline]
    pub(super) fn max(self, other: Self) -> Self {
        Self { least: self.least.max(other.least), most: self.most.max(other.most) }
    }

    #[inline]
    pub(super) fn plus(self, points: i64) -> Self {
        let add = |bound: i64| if bound.abs() == ENDLESS { bound } else { bound + points };
        Self { least: add(self.least), most: add(self.most) }
    }

    #[inline]
    fn is_within(self, most: i64) -> bool {
        [self.least, self.most].iter().all(|bound| bound.abs() <= most || bound.abs() == ENDLESS)
    }
}

impl Neg for Bounds {
    type Output = Self;

    #[inline]
    fn neg(self) -> Self {
        Self { least: -self.most, most: -self.least }
    }
}

/// An entry of the table.
#[derive(Clone, Copy)]
pub(super) struct Known {
    pub(super) bounds: Bounds,
    /// One more than the place of the best move so far, or 0.
    pub(super) best: u8,
    /// From 1 to 31: the logarithm of the states that its search has taken.
    pub(super) work: u8,
}

// Both codes start with the five bits of the work, so no code is near 0.
impl Known {
    #[inline]
    fn narrow(self) -> u64 {
        let field = |bound: i64| (bound.clamp(-MOST_NARROW - 1, MOST_NARROW + 1) + 64) as u64;
        let best = if self.best < 32 { u64::from(self.best) } else { 0 };
        u64::from(self.work) << 19
            | best << 14
            | field(self.bounds.least) << 7
            | field(self.bounds.most)
    }

    #[inline]
    fn of_narrow(code: u64) -> Self {
        let bound = |field: u64| match (field & 127) as i64 - 64 {
            bound if bound.abs() > MOST_NARROW => bound.signum() * ENDLESS,
            bound => bound,
        };
        let bounds = Bounds { least: bound(code >> 7), most: bound(code) };
        Self { bounds, best: (code >> 14 & 31) as u8, work: (code >> 19) as u8 }
    }

    /// If both bounds do not fit, it keeps the lower one or the upper one, as it is told.
    #[inline]
    fn wide(self, keeps_least: bool) -> u64 {
        let Bounds { least, most } = self.bounds;
        let (base, gap) = (if keeps_least { least } else { most }, (most - least).min(NO_GAP));
        let rest = u64::from(keeps_least) << 50 | (gap as u64) << 43 | (base + MOST_SCORE) as u64;
        u64::from(self.work) << 59 | u64::from(self.best) << 51 | rest
    }

    #[inline]
    fn of_wide(code: u64) -> Self {
        let (base, gap) = ((code % (1 << 43)) as i64 - MOST_SCORE, (code >> 43 & 127) as i64);
        let other = |sign: i64| if gap == NO_GAP { sign * ENDLESS } else { base + sign * gap };
        let bounds = match code >> 50 & 1 {
            1 => Bounds { least: base, most: other(1) },
            _ => Bounds { least: other(-1), most: base },
        };
        Self { bounds, best: (code >> 51) as u8, work: (code >> 59) as u8 }
    }

    #[inline]
    fn with(self, older: Self) -> Self {
        let best = if self.best == 0 { older.best } else { self.best };
        Self { bounds: self.bounds.and(older.bounds), best, work: self.work.max(older.work) }
    }
}

/// A game uses the narrow entries until one of its bounds does not fit, and then the wide ones.
pub(super) struct BoundsTable {
    narrow: Blocks,
    wide: Blocks,
}

impl Default for BoundsTable {
    fn default() -> Self {
        Self {
            narrow: Blocks::new(3, Some(|code| (code >> 19) as usize % WORTHS)),
            wide: Blocks::new(8, Some(|code| (code >> 59) as usize % WORTHS)),
        }
    }
}

impl BoundsTable {
    pub(super) fn has_forgotten(&self) -> bool {
        self.narrow.has_forgotten() || self.wide.has_forgotten()
    }

    pub(super) fn clear(&self, view: &mut TableView) {
        self.narrow.clear(view.payer());
        self.wide.clear(view.payer());
    }
}

/// One search's use of a [`BoundsTable`].
pub(super) struct BoundsView<'a> {
    pub(super) table: &'a BoundsTable,
    blocks: BlockView<'a>,
    is_wide: bool,
}

impl<'a> BoundsView<'a> {
    pub(super) fn new(table: &'a BoundsTable) -> Self {
        let is_wide = table.wide.is_used();
        Self {
            table,
            blocks: BlockView::new(if is_wide { &table.wide } else { &table.narrow }),
            is_wide,
        }
    }

    /// See [`BlockView::let_go`]. It also follows another thread to the wide entries.
    pub(super) fn let_go(&mut self) {
        self.blocks.let_go();
        if !self.is_wide && self.table.wide.is_used() {
            *self = Self::new(self.table);
        }
    }

    #[inline(always)]
    pub(super) fn address(&self, key: (&[u8], u128), side: Side) -> Address {
        self.blocks.address_with_head(key, side)
    }

    #[inline(always)]
    pub(super) fn prefetch(&self, address: &Address) {
        self.blocks.prefetch(address);
    }

    #[inline(always)]
    pub(super) fn get(&mut self, address: &Address, key: &[u8]) -> Option<Known> {
        let code = self.blocks.get(address, key)?;
        Some(if self.is_wide { Known::of_wide(code) } else { Known::of_narrow(code) })
    }

    /// Adds to what is known of a state. Returns whether the state is new.
    #[inline]
    pub(super) fn store(
        &mut self,
        (key, side): ((&[u8], u128), Side),
        known: Known,
        keeps_least: bool,
        view: &mut TableView,
    ) -> Result<bool, Halt> {
        if !self.is_wide && !known.bounds.is_within(MOST_NARROW) {
            self.blocks.table().clear(view.payer());
            (self.blocks, self.is_wide) = (BlockView::new(&self.table.wide), true);
        }
        if self.is_wide && !known.bounds.is_within(MOST_SCORE) {
            return Err(TOO_LARGE);
        }
        let is_wide = self.is_wide;
        let merge = |older: Option<u64>| match older {
            Some(code) if is_wide => known.with(Known::of_wide(code)).wide(keeps_least),
            Some(code) => known.with(Known::of_narrow(code)).narrow(),
            None if is_wide => known.wide(keeps_least),
            None => known.narrow(),
        };
        let is_new = self.blocks.store((&self.address(key, side), key.0), merge, view.payer())?;
        view.count_search(is_new);
        Ok(is_new)
    }
}
