//! A call's place on the server, which it keeps until its last byte is sent.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_proto::Reason;
use tokio::sync::oneshot;
use tokio::time::timeout;
use tonic::Status;

use crate::memory::{Budget, Caller, Lease, Owner};
use crate::state::State;

/// How long a call waits for a slot.
const WAIT: Duration = Duration::from_secs(1);
/// A waiting call already holds its window, so their number has a limit. One caller cannot reach it.
const MOST_WAITERS: usize = 192;
const MOST_WAITERS_OF_A_CALLER: usize = 128;

/// The two stocks of slots.
#[derive(Clone, Copy)]
pub(crate) enum Slots {
    Calls,
    Health,
}

pub(crate) struct Slot(Lease);

/// The bytes that HTTP/2 has yet to send share the slot, so that a caller who reads nothing cannot
/// pile up finished calls.
pub(super) struct SharedSlot {
    _lease: Lease,
    _released: oneshot::Sender<()>,
}

impl Slots {
    pub(super) fn of(self, state: &State) -> &Arc<Budget> {
        match self {
            Self::Calls => &state.call_slots,
            Self::Health => &state.health_slots,
        }
    }

    pub(super) async fn take(self, state: &State, caller: Caller) -> Result<(Owner, Slot), Status> {
        let (slots, owner) = (self.of(state), Owner::new(caller));
        if let Some(lease) = slots.try_lease(owner, 1) {
            return Ok((owner, Slot(lease)));
        }
        let (all, own) = slots.waiting(caller);
        if all < MOST_WAITERS
            && own < MOST_WAITERS_OF_A_CALLER
            && let Ok(lease) = timeout(WAIT, slots.lease(owner, 1)).await
        {
            return Ok((owner, Slot(lease)));
        }
        let what = match self {
            Self::Calls => "calls (--max-streams)",
            Self::Health => "health checks and watchers",
        };
        Err(Reason::Busy.status(format!("the server is at its limit of {} {what}", slots.size())))
    }
}

impl Slot {
    /// The receiver resolves once every share is dropped.
    pub(super) fn share(self) -> (Arc<SharedSlot>, oneshot::Receiver<()>) {
        let (_released, is_released) = oneshot::channel();
        (Arc::new(SharedSlot { _lease: self.0, _released }), is_released)
    }
}
