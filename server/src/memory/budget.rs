//! Shares of what all callers compete for: bytes and call slots.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tokio::sync::{OwnedSemaphorePermit, Semaphore};

/// A fixed stock, handed out first come, first served.
pub(crate) struct Budget {
    size: usize,
    free: Arc<Semaphore>,
    waiting: AtomicUsize,
}

/// A part of a [`Budget`], given back on drop.
pub(crate) struct Lease(OwnedSemaphorePermit);

impl Budget {
    pub(crate) fn new(size: usize) -> Self {
        let size = size.min(u32::MAX as usize).min(Semaphore::MAX_PERMITS);
        Self { size, free: Arc::new(Semaphore::new(size)), waiting: AtomicUsize::new(0) }
    }

    pub(crate) fn try_lease(&self, amount: usize) -> Option<Lease> {
        Arc::clone(&self.free).try_acquire_many_owned(amount.try_into().ok()?).ok().map(Lease)
    }

    /// Waits for `amount`, or for the whole stock if that is less.
    pub(crate) async fn lease(&self, amount: usize) -> Lease {
        struct Waiting<'a>(&'a AtomicUsize);
        impl Drop for Waiting<'_> {
            fn drop(&mut self) {
                self.0.fetch_sub(1, Ordering::Relaxed);
            }
        }
        self.waiting.fetch_add(1, Ordering::Relaxed);
        let _waiting = Waiting(&self.waiting);
        let permit = Arc::clone(&self.free).acquire_many_owned(amount.min(self.size) as u32).await;
        Lease(permit.expect("the semaphore is never closed"))
    }

    /// Resolves once nothing is leased, without counting as a caller who waits.
    pub(crate) async fn all_returned(&self) {
        drop(self.free.acquire_many(self.size as u32).await);
    }

    pub(crate) fn waiting(&self) -> usize {
        self.waiting.load(Ordering::Relaxed)
    }

    pub(crate) fn in_use(&self) -> usize {
        self.size - self.free.available_permits()
    }
}

impl Lease {
    /// Gives back all but `amount`.
    pub(crate) fn shrink_to(&mut self, amount: usize) {
        drop(self.0.split(self.0.num_permits().saturating_sub(amount)));
    }
}

/// A call's own small budget, with a shared one behind it. Small requests fit the own part, so
/// they go on even when other callers have drained the shared one.
pub(super) struct Allowance {
    own: Budget,
    shared: Arc<Budget>,
}

impl Allowance {
    pub(crate) fn new(own: usize, shared: &Arc<Budget>) -> Self {
        Self { own: Budget::new(own), shared: Arc::clone(shared) }
    }

    pub(crate) fn try_lease(&self, amount: usize) -> Option<Lease> {
        self.own.try_lease(amount).or_else(|| self.shared.try_lease(amount))
    }

    pub(crate) async fn lease(&self, amount: usize) -> Lease {
        match self.try_lease(amount) {
            Some(lease) => lease,
            None if amount <= self.own.size => self.own.lease(amount).await,
            None => self.shared.lease(amount).await,
        }
    }
}
