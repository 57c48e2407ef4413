//! The memory of the request messages that one call holds.

use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use tokio::sync::watch;

use super::allowance::CallQuota;
use super::{Grant, Owner, Quota};

/// What a message costs beyond its bytes and its plan.
const MESSAGE_OVERHEAD: usize = 512;
/// The request memory that a call need not compete for.
const OWN_BYTES: usize = 64 << 10;
/// With every call at this much, the shared budget still has room for the largest message.
const FAIR_BYTES: usize = 256 << 10;

#[derive(Clone, Copy)]
struct Totals {
    messages: usize,
    bytes: usize,
    /// When a message was last given back, or else when the call began.
    since: Instant,
}

pub(crate) struct RequestMemory {
    allowance: CallQuota,
    totals: watch::Sender<Totals>,
    /// Enough messages to keep every worker busy, even if each holds one position.
    read_ahead: usize,
}

/// One request message, with the memory that is reserved for it and its plan.
pub(crate) struct Message {
    /// Empty until the message has arrived whole.
    pub(crate) bytes: Bytes,
    lease: Grant,
    totals: watch::Sender<Totals>,
}

impl RequestMemory {
    pub(crate) fn new(owner: Owner, shared: &Arc<Quota>, workers: usize) -> Self {
        Self {
            allowance: CallQuota::new(owner, OWN_BYTES, shared),
            totals: watch::Sender::new(Totals { messages: 0, bytes: 0, since: Instant::now() }),
            read_ahead: workers + 1,
        }
    }

    /// Waits until the call may take on another message. Only a call that holds nothing queues
    /// for memory; one that has work in hand can finish that first.
    pub(crate) async fn reserve(&self, bytes: usize) -> Message {
        let bytes = bytes + MESSAGE_OVERHEAD;
        let mut changes = self.totals.subscribe();
        let lease = loop {
            let totals = *changes.borrow_and_update();
            if totals.messages == 0 {
                break self.allowance.lease(bytes).await;
            }
            if (totals.messages < self.read_ahead || totals.bytes + bytes <= FAIR_BYTES)
                && let Some(lease) = self.allowance.try_lease(bytes)
            {
                break lease;
            }
            let _ = changes.changed().await;
        };
        self.totals.send_modify(|totals| {
            totals.messages += 1;
            totals.bytes += lease.amount();
        });
        Message { bytes: Bytes::new(), lease, totals: self.totals.clone() }
    }

    /// Whether the caller is owed something: it has a message here, or waits to hand one in.
    pub(crate) fn has_any(&self) -> bool {
        self.totals.borrow().messages > 0 || self.totals.receiver_count() > 0
    }

    pub(crate) fn is_idle_for(&self, time: Duration) -> bool {
        !self.has_any() && self.totals.borrow().since.elapsed() >= time
    }
}

impl Message {
    /// Gives back the memory that was set aside for a larger plan.
    pub(crate) fn shrink_plan_to(&mut self, plan_bytes: usize) {
        self.shrink_to(self.bytes.len() + plan_bytes + MESSAGE_OVERHEAD);
    }

    fn shrink_to(&mut self, bytes: usize) {
        let before = self.lease.amount();
        self.lease.shrink_to(bytes);
        self.totals.send_modify(|totals| totals.bytes -= before - self.lease.amount());
    }
}

impl Drop for Message {
    fn drop(&mut self) {
        // The lease goes first, so that whoever is woken finds the memory free.
        self.shrink_to(0);
        self.totals.send_modify(|totals| {
            totals.messages -= 1;
            totals.since = Instant::now();
        });
    }
}
