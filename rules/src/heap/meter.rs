//! Counts the steps and the memory of one interpreter.

use std::cell::Cell;
use std::sync::Arc;

use crate::{Allowance, Fallible, Fault, Lease, STEPS_PER_POLL, pause};

/// The least garbage that is worth a collection. It fits a core's cache.
pub(super) const LEAST_GARBAGE_BYTES: usize = 128 << 10;
/// Up to this, garbage may be four times what is alive, so that little time goes into copying.
const AMPLE_GARBAGE_BYTES: usize = 2 << 20;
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
    /// The steps left until the next pause. An operation that is under way takes it below zero.
    steps_left: Cell<i64>,
    longest_operation: i64,
    /// What was alive at the last collection, and all that has been allocated since.
    bytes: usize,
    collect_at: usize,
    lease: Lease,
}

impl Meter {
    pub(super) fn new(allowance: Arc<dyn Allowance>) -> Self {
        Self {
            steps_left: Cell::new(STEPS_PER_POLL),
            longest_operation: allowance.longest_operation(),
            bytes: 0,
            collect_at: LEAST_GARBAGE_BYTES,
            lease: Lease::new(allowance),
        }
    }

    /// Starts a new piece of work, for which the allowance may have other terms.
    pub(crate) fn restart(&mut self) {
        self.steps_left.set(STEPS_PER_POLL);
        self.longest_operation = self.lease.allowance().longest_operation();
    }

    /// Counts work that has a small bound.
    #[inline]
    pub(crate) fn count(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get() - steps as i64);
    }

    /// Counts work whose amount the rules choose, before it is done.
    #[inline]
    pub(crate) fn spend(&self, steps: usize) -> Fallible<()> {
        let left = self.steps_left.get().saturating_sub_unsigned(steps as u64);
        if left < -self.longest_operation {
            return Err(Fault::limit("this one operation is too large"));
        }
        self.steps_left.set(left);
        Ok(())
    }

    /// The most steps that the current operation may still take.
    pub(crate) fn steps_in_reach(&self) -> usize {
        self.steps_left.get().saturating_add(self.longest_operation).max(0) as usize
    }

    /// Counts memory, before it is allocated.
    #[inline]
    pub(crate) fn pay(&mut self, bytes: usize) -> Fallible<()> {
        let total = self.bytes.saturating_add(bytes);
        self.lease.cover(total)?;
        if total > MOST_BYTES {
            return Err(Fault::limit("the values of one case may take at most 16 GiB"));
        }
        self.bytes = total;
        self.spend(bytes / 16)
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
        lease.cover(bytes)?;
        Ok(Some(lease))
    }

    #[inline]
    pub(crate) fn should_pause(&self) -> bool {
        self.steps_left.get() <= 0
    }

    pub(crate) fn steps_since_pause(&self) -> u64 {
        (STEPS_PER_POLL - self.steps_left.get()) as u64
    }

    #[inline]
    pub(crate) fn should_collect(&self) -> bool {
        self.bytes > self.collect_at
    }

    /// Pauses once for each [`STEPS_PER_POLL`] that were taken, so polls measure work.
    pub(crate) async fn pause(&mut self) -> Fallible<()> {
        while self.should_pause() {
            pause().await;
            self.lease.allowance().may_continue()?;
            *self.steps_left.get_mut() += STEPS_PER_POLL;
        }
        Ok(())
    }

    pub(super) fn note_collected(&mut self, live_bytes: usize) {
        self.count(live_bytes / 32);
        self.bytes = live_bytes;
        self.collect_at = live_bytes
            + (live_bytes / 2)
                .max((4 * live_bytes).clamp(LEAST_GARBAGE_BYTES, AMPLE_GARBAGE_BYTES));
        self.lease.shrink_to(self.collect_at);
    }

    pub(crate) fn bytes(&self) -> usize {
        self.bytes
    }
}
