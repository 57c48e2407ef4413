//! A call's own small budget, with a shared one behind it.

use std::sync::Arc;

use super::{Budget, Lease, Owner};

/// Small requests fit the own part, so they go on even when other callers have drained the shared
/// one.
pub(super) struct Allowance {
    owner: Owner,
    own: Arc<Budget>,
    shared: Arc<Budget>,
}

impl Allowance {
    pub(super) fn new(owner: Owner, own: usize, shared: &Arc<Budget>) -> Self {
        Self { owner, own: Budget::new(own), shared: Arc::clone(shared) }
    }

    pub(super) fn try_lease(&self, amount: usize) -> Option<Lease> {
        self.own.try_lease(self.owner, amount).or_else(|| self.shared.try_lease(self.owner, amount))
    }

    pub(super) async fn lease(&self, amount: usize) -> Lease {
        match self.try_lease(amount) {
            Some(lease) => lease,
            None if amount <= self.own.size() => self.own.lease(self.owner, amount).await,
            None => self.shared.lease(self.owner, amount).await,
        }
    }
}
