//! The memory of replies. Room is reserved for the worst case before the work starts, and shrinks
//! to the real size once the reply exists.

use std::sync::Arc;

use tokio::sync::watch;

use super::allowance::CallQuota;
use super::{Grant, Owner, Quota};

/// What a queued reply costs beyond its bytes.
pub(crate) const REPLY_OVERHEAD: usize = 256;
/// The memory that a call need not compete for.
const OWN_BYTES: usize = 32 << 10;
/// A reply of this size fits there, whatever other callers hold.
pub(crate) const SMALL_REPLY_BYTES: usize = OWN_BYTES - REPLY_OVERHEAD;
/// No new job starts in a lane while this much of its replies is unsent.
const BACKLOG_BYTES: usize = 256 << 10;

/// What one call may use for the replies of one lane.
pub(crate) struct ReplyMemory {
    allowance: CallQuota,
    backlog: watch::Sender<usize>,
}

/// Room for one reply.
pub(crate) struct ReplyRoom {
    lease: Grant,
    /// Its part of the backlog, which is nothing until the reply exists.
    filled: usize,
    backlog: watch::Sender<usize>,
}

/// A reply message, which keeps its memory until it is dropped.
pub(crate) struct Reply {
    pub(crate) bytes: Vec<u8>,
    pub(crate) room: ReplyRoom,
}

impl ReplyMemory {
    pub(crate) fn new(owner: Owner, shared: &Arc<Quota>) -> Self {
        Self { allowance: CallQuota::new(owner, OWN_BYTES, shared), backlog: watch::Sender::new(0) }
    }

    /// Waits until the caller has taken most of the replies so far.
    pub(crate) async fn is_caught_up(&self) {
        let _ = self.backlog.subscribe().wait_for(|&bytes| bytes < BACKLOG_BYTES).await;
    }

    pub(crate) async fn reserve(&self, most_bytes: usize) -> ReplyRoom {
        self.room(self.allowance.lease(most_bytes + REPLY_OVERHEAD).await)
    }

    pub(crate) fn try_reserve(&self, most_bytes: usize) -> Option<ReplyRoom> {
        Some(self.room(self.allowance.try_lease(most_bytes + REPLY_OVERHEAD)?))
    }

    fn room(&self, lease: Grant) -> ReplyRoom {
        ReplyRoom { lease, filled: 0, backlog: self.backlog.clone() }
    }
}

impl ReplyRoom {
    pub(crate) fn fill(mut self, bytes: Vec<u8>) -> Reply {
        self.filled = bytes.len() + REPLY_OVERHEAD;
        self.lease.shrink_to(bytes.capacity() + REPLY_OVERHEAD);
        self.backlog.send_modify(|backlog| *backlog += self.filled);
        Reply { bytes, room: self }
    }
}

impl Drop for ReplyRoom {
    fn drop(&mut self) {
        self.backlog.send_modify(|backlog| *backlog -= self.filled);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::memory::Caller;

    #[test]
    fn a_reply_keeps_only_what_it_needs_and_a_small_one_needs_nothing_shared() {
        let shared = Quota::new(1 << 20);
        let memory = ReplyMemory::new(Owner::new(Caller::ThisProcess), &shared);
        let room = memory.try_reserve((1 << 20) - REPLY_OVERHEAD).unwrap();
        assert!(memory.try_reserve(SMALL_REPLY_BYTES + 1).is_none());
        assert!(memory.try_reserve(SMALL_REPLY_BYTES).is_some());

        let reply = room.fill(vec![0; 1_000]);
        assert_eq!(shared.in_use(), 1_000 + REPLY_OVERHEAD);
        drop(reply);
        assert_eq!(shared.in_use(), 0);
    }
}
