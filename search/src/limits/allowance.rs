//! The memory and the time that running rules may use.

use std::future::poll_fn;
use std::mem;
use std::sync::Arc;
use std::task::Poll;

use crate::Fallible;

/// The work between two pauses. A step is about one instruction, and takes a few nanoseconds.
pub const STEPS_PER_POLL: i64 = 50_000;

/// Decides how far rules may go. Its faults stop them.
pub trait Allowance: Send + Sync {
    /// Grants `bytes` of memory.
    fn take(&self, bytes: usize) -> Fallible<()>;

    /// Takes back memory that was granted.
    fn give_back(&self, bytes: usize);

    /// Asked after every pause.
    fn may_continue(&self) -> Fallible<()>;

    /// The most steps for one operation, such as a sort, since that cannot pause halfway.
    fn longest_operation(&self) -> i64;
}

/// Memory that an [`Allowance`] has granted. It is given back on drop.
pub struct Lease {
    allowance: Arc<dyn Allowance>,
    held: usize,
}

impl Lease {
    /// It is resized in steps of this, so that most allocations touch no shared counter.
    const STEP_BYTES: usize = 4 << 10;

    /// A lease of nothing yet.
    pub fn new(allowance: Arc<dyn Allowance>) -> Self {
        Self { allowance, held: 0 }
    }

    /// Makes it at least `bytes`.
    #[inline]
    pub fn cover(&mut self, bytes: usize) -> Fallible<()> {
        if bytes > self.held {
            let more = (bytes - self.held).max(Self::STEP_BYTES);
            self.allowance.take(more)?;
            self.held += more;
        }
        Ok(())
    }

    /// Makes it at most `bytes`.
    pub fn shrink_to(&mut self, bytes: usize) {
        if bytes < self.held {
            self.allowance.give_back(mem::replace(&mut self.held, bytes) - bytes);
        }
    }

    pub(crate) fn allowance(&self) -> &dyn Allowance {
        &*self.allowance
    }
}

/// The copy holds nothing until it is next asked to cover something.
impl Clone for Lease {
    fn clone(&self) -> Self {
        Self::new(Arc::clone(&self.allowance))
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.shrink_to(0);
    }
}

/// Returns to whoever polls, once.
pub async fn pause() {
    let mut has_paused = false;
    poll_fn(|_| if mem::replace(&mut has_paused, true) { Poll::Ready(()) } else { Poll::Pending })
        .await;
}
