//! Counts the steps and the memory of one interpreter.

use std::cell::Cell;
use std::sync::Arc;

use perfectplay_search::{Allowance, Fuel, Lease, Stop};

use crate::{Fallible, Fault};

/// The least garbage that is worth a collection. It fits a core's cache.
pub(super) const LEAST_GARBAGE_BYTES: usize = 128 << 10;
/// Up to this, garbage may be four times what is alive, so that little time goes into copying.
const AMPLE_GARBAGE_BYTES: usize = 2 << 20;
/// Under a low ceiling that would decide which cases fit, so it is only this share of it.
const CEILING_PER_GARBAGE: usize = 32;
const FREE_SCRATCH_BYTES: usize = 16 << 10;
/// Indices have 31 bits.
const MOST_BYTES: usize = 16 << 30;

/// How much to add to a full array of `len` items that needs room for `more`. Doubling would leave
/// too much of an allowance unused.
pub(super) fn growth(len: usize, more: usize) -> usize {
    more.max(len / 2).max(4)
}

#[derive(Clone)]
pub(crate) struct Meter {
    pub(crate) fuel: Fuel,
    /// Why the allowance has last refused something, for callers that do not pass faults on.
    pub(crate) last_stop: Cell<Option<Stop>>,
    /// What was alive at the last collection, and all that has been allocated since.
    bytes: usize,
    collect_at: usize,
    lease: Lease,
}

impl Meter {
    pub(super) fn new(allowance: &Arc<Allowance>) -> Self {
        let (fuel, lease) = (Fuel::new(allowance), Lease::new(allowance));
        Self { fuel, last_stop: Cell::new(None), bytes: 0, collect_at: LEAST_GARBAGE_BYTES, lease }
    }

    pub(crate) fn move_to(&mut self, allowance: &Arc<Allowance>) -> Fallible<()> {
        (self.fuel, self.lease) = (Fuel::new(allowance), Lease::new(allowance));
        self.pay(0)
    }

    #[cold]
    fn stopped(&self, stop: Stop) -> Fault {
        self.last_stop.set(Some(stop));
        stop.into()
    }

    /// Counts work that has a small bound.
    #[inline]
    pub(crate) fn count(&self, steps: usize) {
        self.fuel.count(steps);
    }

    /// Counts work whose amount the rules choose, before it is done.
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Fallible<()> {
        self.fuel.spend(steps).map_err(|stop| self.stopped(stop))
    }

    /// Counts memory, before it is allocated.
    #[inline]
    pub(crate) fn pay(&mut self, bytes: usize) -> Fallible<()> {
        let total = self.bytes.saturating_add(bytes);
        self.lease.cover(total).map_err(|stop| self.stopped(stop))?;
        if total > MOST_BYTES {
            return Err(Fault::limit("the values of one case may take at most 16 GiB"));
        }
        self.bytes = total;
        self.fuel.spend(bytes / 16).map_err(|stop| self.stopped(stop))
    }

    /// Makes room for `more` items, and pays for it.
    #[inline]
    pub(crate) fn reserve<T>(&mut self, items: &mut Vec<T>, more: usize) -> Fallible<()> {
        if more > items.capacity() - items.len() {
            return self.grow(items, more);
        }
        Ok(())
    }

    #[inline(never)]
    fn grow<T>(&mut self, items: &mut Vec<T>, more: usize) -> Fallible<()> {
        let more = growth(items.len(), more);
        self.pay(more * size_of::<T>())?;
        // The items may be copied to a new place.
        let _old = self.lend(items.capacity() * size_of::<T>())?;
        items.reserve_exact(more);
        Ok(())
    }

    /// Covers memory that one operation holds and then frees. A little of it is not counted, since
    /// that would touch a shared counter.
    #[inline]
    pub(crate) fn lend(&self, bytes: usize) -> Fallible<Option<Lease>> {
        if bytes <= FREE_SCRATCH_BYTES {
            return Ok(None);
        }
        let mut lease = self.lease.clone();
        lease.cover(bytes).map_err(|stop| self.stopped(stop))?;
        Ok(Some(lease))
    }

    #[inline]
    pub(crate) fn should_pause(&self) -> bool {
        self.fuel.is_pause_due()
    }

    #[inline]
    pub(crate) fn should_collect(&self) -> bool {
        self.bytes > self.collect_at
    }

    pub(super) fn note_collected(&mut self, live_bytes: usize) {
        self.count(live_bytes / 32);
        self.bytes = live_bytes;
        let ample =
            AMPLE_GARBAGE_BYTES.min(self.fuel.allowance().budget().ceiling() / CEILING_PER_GARBAGE);
        self.collect_at =
            live_bytes + (live_bytes / 2).max((4 * live_bytes).min(ample)).max(LEAST_GARBAGE_BYTES);
        self.lease.shrink_to(self.collect_at);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}
