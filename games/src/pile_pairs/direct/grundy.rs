//! The shared table of Grundy values.
//!
//! Rows are built in order and never change, so readers take no lock and see each band of rows as
//! soon as it is done.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};

use parking_lot::{Mutex, MutexGuard};
use perfectplay_search::{CANCEL_POLL, Cancelled};

use super::frontier::{Cells, Frontier};
use crate::built_in::Context;
use crate::pile_pairs::nimber::Nimber;

/// Rows are built this many at a time: a few milliseconds of work at most.
const BAND: usize = 192;

pub(crate) struct GrundyTable {
    row_limit: usize,
    rows: OnceLock<Box<[OnceLock<Cells>]>>,
    built: AtomicUsize,
    cell_bytes: AtomicUsize,
    frontier_bytes: AtomicUsize,
    frontier: Mutex<Frontier>,
}

/// A view of the rows that are built.
pub(crate) struct BuiltRows<'a>(&'a [OnceLock<Cells>]);

fn row_of([a, b]: [u64; 2]) -> usize {
    (a + b + a.max(b)) as usize
}

impl BuiltRows<'_> {
    #[inline]
    pub(crate) fn get(&self, pair: [u64; 2]) -> Nimber {
        let row = self.0[row_of(pair)].get().expect("no move leads to a later row");
        row[pair[0].min(pair[1]) as usize / 2]
    }
}

impl GrundyTable {
    pub(crate) fn new(max_pile: u32) -> Self {
        Self {
            row_limit: 3 * max_pile as usize + 1,
            rows: OnceLock::new(),
            built: AtomicUsize::new(0),
            cell_bytes: AtomicUsize::new(0),
            frontier_bytes: AtomicUsize::new(0),
            frontier: Mutex::default(),
        }
    }

    /// The table answers every pair with piles up to this.
    pub(crate) fn reach(&self) -> u32 {
        (self.built.load(Ordering::Acquire).saturating_sub(1) / 3) as u32
    }

    pub(crate) fn bytes(&self) -> u64 {
        let parts = [&self.cell_bytes, &self.frontier_bytes];
        parts.iter().map(|bytes| bytes.load(Ordering::Relaxed) as u64).sum()
    }

    /// Grows the table until it holds `pairs`. Threads that need it at once take turns by bands,
    /// and each leaves as soon as its own rows are there.
    pub(crate) fn covering(
        &self,
        pairs: &[[u64; 2]],
        context: Context,
    ) -> Result<BuiltRows<'_>, Cancelled> {
        let needed = pairs.iter().map(|&pair| row_of(pair) + 1).max().unwrap_or(0);
        let rows = self.rows.get_or_init(|| (0..self.row_limit).map(|_| OnceLock::new()).collect());
        while self.built.load(Ordering::Acquire) < needed {
            context.cancel.check()?;
            let Some(mut shared) =
                context.cores.lend_while(|| self.frontier.try_lock_for(CANCEL_POLL))
            else {
                continue;
            };
            // After a panic the next builder finds an empty frontier, not a half-changed one.
            let mut frontier = std::mem::take(&mut *shared);
            let start = frontier.len();
            let end = needed.clamp(start, start + BAND);
            for (slot, cells) in
                rows[start..].iter().zip(frontier.advance(end, self.row_limit, context.cores))
            {
                let bytes = size_of_val(&*cells);
                self.cell_bytes.fetch_add(slot.set(cells).map_or(0, |()| bytes), Ordering::Relaxed);
            }
            self.frontier_bytes.store(frontier.bytes(), Ordering::Relaxed);
            self.built.fetch_max(end, Ordering::Release);
            *shared = frontier;
            MutexGuard::unlock_fair(shared);
        }
        Ok(BuiltRows(rows))
    }
}
