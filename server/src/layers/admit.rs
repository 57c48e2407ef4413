//! Gives each call a slot, which it keeps until its last byte is sent.

use std::future;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::{self, Request};
use axum::response::Response;
use futures_util::{StreamExt, stream};
use perfectplay_proto::Reason;
use tokio::time::timeout;
use tonic::Status;

use crate::call::{Call, Deadline, Rpc};
use crate::connection::Connection;
use crate::memory::{Caller, Grant, Owner, Quota};
use crate::state::State;

/// How long a call waits for a slot.
const WAIT: Duration = Duration::from_secs(1);
/// The most calls that wait, in all and of one caller.
const MOST_WAITERS: usize = 192;
const MOST_WAITERS_OF_A_CALLER: usize = 128;
/// A waiting call that sends more than this may fill its window, and needs memory for that.
const WAITERS_OWN_BYTES: usize = 32 << 10;
const CALLS: &str = "calls (--max-streams)";

pub(crate) async fn admit(
    extract::State(state): extract::State<Arc<State>>,
    Extension(connection): Extension<Arc<Connection>>,
    request: Request,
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
        } else if connection.is_surplus {
            Err(at_limit(state.config.max_connections, "connections (--max-connections)"))
        } else {
            take(&state.call_slots, caller, CALLS).await
        }
    };
    let (head, body) = request.into_parts();
    let (mut start, mut rest) = (Vec::new(), body.into_data_stream().fuse());
    let has_no_window = async {
        while start.len() <= WAITERS_OWN_BYTES {
            let Some(Ok(bytes)) = rest.next().await else { return future::pending().await };
            start.extend_from_slice(&bytes);
        }
        let (pool, window) = (&state.window_bytes, state.config.stream_window as usize);
        if pool.held_by(caller) < pool.size() / 2
            && let Some(_window) = pool.try_lease(Owner::new(caller), window)
        {
            future::pending().await
        }
    };
    let slot = tokio::select! {
        biased;
        slot = slot => slot,
        status = deadline.almost_passed() => Err(status),
        () = has_no_window => Err(at_limit(state.config.max_streams, CALLS)),
    };
    let call = Call::new(state, connection, rpc, deadline, slot.map_err(Status::into_http)?);
    let start = stream::iter((!start.is_empty()).then(|| Ok(start.into())));
    let mut request = Request::from_parts(head, Body::from_stream(start.chain(rest)));
    request.extensions_mut().insert(call);
    Ok(request)
}

async fn take(slots: &Arc<Quota>, caller: Caller, what: &str) -> Result<Grant, Status> {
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
