//! A call's own small budget, with a shared one behind it.

use std::sync::Arc;

use super::{Grant, Owner, Quota};

/// Small requests fit the own part, so they go on even when other callers have drained the shared
/// one.
pub(super) struct CallQuota {
    owner: Owner,
    own: Arc<Quota>,
    shared: Arc<Quota>,
}

impl CallQuota {
    pub(super) fn new(owner: Owner, own: usize, shared: &Arc<Quota>) -> Self {
        Self { owner, own: Quota::new(own), shared: Arc::clone(shared) }
    }

    pub(super) fn try_lease(&self, amount: usize) -> Option<Grant> {
        self.own.try_lease(self.owner, amount).or_else(|| self.shared.try_lease(self.owner, amount))
    }

    pub(super) async fn lease(&self, amount: usize) -> Grant {
        match self.try_lease(amount) {
            Some(lease) => lease,
            None if amount <= self.own.size() => self.own.lease(self.owner, amount).await,
            None => self.shared.lease(self.owner, amount).await,
        }
    }
}
