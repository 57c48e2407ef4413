//! Memory that a piece of work holds for a while.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Allowance, Reservation, Stop};

/// Memory that an [`Allowance`] has granted. It is given back on drop.
pub struct Lease {
    allowance: Arc<Allowance>,
    own: usize,
    /// The memory of shared things, which the budget has counted already.
    pinned: usize,
}

impl Lease {
    /// It grows in steps of this, so that most allocations touch no shared counter.
    const STEP_BYTES: usize = 4 << 10;

    /// A lease of nothing yet.
    pub fn new(allowance: &Arc<Allowance>) -> Self {
        Self { allowance: Arc::clone(allowance), own: 0, pinned: 0 }
    }

    /// Who has granted it.
    pub fn allowance(&self) -> &Arc<Allowance> {
        &self.allowance
    }

    /// Makes its own memory at least `bytes`.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Result<(), Stop> {
        if bytes > self.own { self.grow(bytes - self.own) } else { Ok(()) }
    }

    #[cold]
    fn grow(&mut self, least: usize) -> Result<(), Stop> {
        let more = least.max(Self::STEP_BYTES);
        self.allowance.hold(more, more)?;
        self.own += more;
        Ok(())
    }

    /// Makes its own memory at most `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        let freed = self.own.saturating_sub(bytes);
        self.allowance.release(freed, freed);
        self.own -= freed;
    }

    /// Counts towards the work's size a shared thing that the work keeps from being evicted.
    pub fn pin(&mut self, bytes: usize) -> Result<(), Stop> {
        self.allowance.hold(bytes, 0)?;
        self.pinned += bytes;
        Ok(())
    }

    /// Follows a shared thing that has changed its size to `bytes`.
    pub fn pin_exactly(&mut self, bytes: usize) -> Result<(), Stop> {
        self.pin_at_most(bytes);
        self.pin(bytes - self.pinned)
    }

    /// Follows a shared thing that has shrunk to `bytes`.
    pub(crate) fn pin_at_most(&mut self, bytes: usize) {
        let freed = self.pinned.saturating_sub(bytes);
        self.allowance.release(freed, 0);
        self.pinned -= freed;
    }

    /// Leaves `bytes` of its own memory to a shared thing, which the work goes on using.
    pub(crate) fn hand_over(&mut self, bytes: usize, to: &Reservation) {
        (self.own, self.pinned) = (self.own - bytes, self.pinned + bytes);
        to.bytes.fetch_add(bytes, Relaxed);
    }
}

/// The copy holds nothing until it is next asked to cover something.
impl Clone for Lease {
    fn clone(&self) -> Self {
        Self::new(&self.allowance)
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.allowance.release(self.own + self.pinned, self.own);
    }
}
