//! Gives each call a slot, which it keeps until its last byte is sent.

use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::extract::{self, Request};
use axum::response::Response;
use perfectplay_proto::Reason;
use tokio::time::timeout;
use tonic::Status;

use crate::call::{Call, Deadline, Rpc};
use crate::connection::{Class, Connection};
use crate::memory::{Budget, Caller, Lease, Owner};
use crate::state::State;

/// How long a call waits for a slot.
const WAIT: Duration = Duration::from_secs(1);
/// A waiting call already holds its window, so their number has a limit. One caller cannot reach it.
const MOST_WAITERS: usize = 192;
const MOST_WAITERS_OF_A_CALLER: usize = 128;

pub(crate) async fn admit(
    extract::State(state): extract::State<Arc<State>>,
    Extension(connection): Extension<Arc<Connection>>,
    mut request: Request,
) -> Result<Request, Response> {
    let (rpc, deadline) = (Rpc::of(&request), Deadline::of(request.headers()));
    let caller = request.extensions().get().copied().unwrap_or_else(|| connection.caller());
    let slot = async {
        if rpc == Rpc::Health {
            // A watcher stays for as long as its connection, so it must not need a shared slot.
            match connection.health_slots.try_lease(Owner::new(caller), 1) {
                Some(slot) => Ok(slot),
                None => take(&state.health_slots, caller, "health checks and watchers").await,
            }
        } else if connection.class == Class::Surplus {
            Err(at_limit(state.config.max_connections, "connections (--max-connections)"))
        } else {
            take(&state.call_slots, caller, "calls (--max-streams)").await
        }
    };
    let slot = tokio::select! {
        biased;
        slot = slot => slot,
        status = deadline.almost_passed() => Err(status),
    };
    let slot = slot.map_err(Status::into_http)?;
    request.extensions_mut().insert(Call::new(state, connection, rpc, deadline, slot));
    Ok(request)
}

async fn take(slots: &Arc<Budget>, caller: Caller, what: &str) -> Result<Lease, Status> {
    let owner = Owner::new(caller);
    if let Some(slot) = slots.try_lease(owner, 1) {
        return Ok(slot);
    }
    let (all, own) = slots.waiting(caller);
    if all < MOST_WAITERS
        && own < MOST_WAITERS_OF_A_CALLER
        && let Ok(slot) = timeout(WAIT, slots.lease(owner, 1)).await
    {
        return Ok(slot);
    }
    Err(at_limit(slots.size(), what))
}

fn at_limit(most: usize, what: &str) -> Status {
    Reason::Busy.status(format!("the server is at its limit of {most} {what}"))
}
