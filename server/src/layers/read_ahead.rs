//! Takes request bytes from HTTP/2 before the call needs them, where leaving them would do harm.
//!
//! Unread bytes are what holds a sender back, so most stay in HTTP/2. But it closes a connection
//! that has too many small frames unread, and unread calls can fill the window of their connection.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, BodyDataStream};
use axum::extract::{self, Request};
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use perfectplay_proto::Reason;
use tokio::sync::mpsc::{self, Sender};
use tokio::time::sleep;
use tonic::Status;

use crate::call::caller_left;
use crate::connection::Connection;
use crate::memory::{Lease, Owner};
use crate::state::State;

/// Frames are joined into chunks of this size.
const CHUNK_BYTES: usize = 16 << 10;
/// The chunks that a call reads ahead in any case, and need not compete for.
const OWN_CHUNKS: usize = 3;
/// HTTP/2 charges a frame what it lacks to 256 bytes, and allows half the connection's window in
/// all. Frames of this mean size or more cannot reach that.
const SMALL_FRAME_BYTES: usize = 171;
/// Reading stops after this many bytes in larger frames.
const SMALL_FRAME_CREDIT: usize = 64 << 10;
/// How often a call that is not reading checks whether it starves another.
const STARVATION_CHECK: Duration = Duration::from_millis(50);
/// How long a caller gets to end a request that has been answered early. HTTP/2 would reset it at
/// once, as gRPC suggests, but HAProxy then loses the status that came just before.
const LINGER: Duration = Duration::from_secs(1);

pub(crate) async fn read_ahead(
    extract::State(state): extract::State<Arc<State>>,
    Extension(connection): Extension<Arc<Connection>>,
    request: Request,
) -> Request {
    let lease = state.window_bytes.empty_lease(Owner::new(connection.caller()));
    let (to_call, mut chunks) = mpsc::channel(1);
    request.map(|body| {
        tokio::spawn(async move {
            let mut frames = body.into_data_stream();
            if let Err(status) = pump(&mut frames, &to_call, &connection, lease).await {
                // The rest is dropped as it arrives, so that it takes no memory and no window.
                let rest = frames.take_until(to_call.closed().then(|()| sleep(LINGER)));
                let _ =
                    tokio::join!(to_call.send(Err(status)), rest.try_for_each(async |_| Ok(())));
            }
        });
        Body::from_stream(stream::poll_fn(move |context| chunks.poll_recv(context)))
    })
}

/// Moves the bytes of `frames` to the call, until they end or the call does.
async fn pump(
    frames: &mut BodyDataStream,
    to_call: &Sender<Result<Bytes, Status>>,
    connection: &Connection,
    mut lease: Lease,
) -> Result<(), Status> {
    // `credit` is how many bytes to read although the call does not need them.
    let (mut chunks, mut credit, mut has_ended) = (VecDeque::<Vec<u8>>::new(), 0, false);
    while !(has_ended && chunks.is_empty()) {
        // A call may hold as much as it leaves to the others.
        let (held, pool) = (chunks.len().saturating_sub(1) * CHUNK_BYTES, lease.budget());
        let is_fair = held <= lease.amount() || held + pool.in_use() <= pool.size();
        if !(is_fair && lease.try_resize(held)) && chunks.len() > OWN_CHUNKS + 1 {
            return Err(Reason::Busy.status(
                "the server has no memory for more unread requests; send larger batches, or fewer at once",
            ));
        }
        let is_reading = !has_ended && (chunks.len() < OWN_CHUNKS || credit > 0);
        let is_blocked = !has_ended && !is_reading;
        let _blocked = is_blocked.then(|| Arc::clone(&connection.blocked));
        let _hungry = chunks.is_empty().then(|| Arc::clone(&connection.hungry));
        tokio::select! {
            biased;
            () = to_call.closed() => return Err(caller_left()),
            Ok(permit) = to_call.reserve(), if !chunks.is_empty() => {
                permit.send(Ok(chunks.pop_front().unwrap_or_default().into()));
            }
            frame = frames.next(), if is_reading => match frame {
                Some(Ok(frame)) => {
                    let topped_up = (credit + SMALL_FRAME_BYTES).min(SMALL_FRAME_CREDIT);
                    credit = credit.max(topped_up).saturating_sub(frame.len());
                    append(&mut chunks, &frame);
                }
                Some(Err(_)) => return Err(caller_left()),
                None => has_ended = true,
            },
            () = sleep(STARVATION_CHECK), if is_blocked => {
                if connection.is_starved() {
                    credit = connection.windows.call as usize;
                }
            }
        }
    }
    Ok(())
}

fn append(chunks: &mut VecDeque<Vec<u8>>, mut bytes: &[u8]) {
    while !bytes.is_empty() {
        match chunks.back_mut().filter(|last| last.len() < CHUNK_BYTES) {
            Some(last) => {
                let (fitting, rest) = bytes.split_at(bytes.len().min(CHUNK_BYTES - last.len()));
                last.extend_from_slice(fitting);
                bytes = rest;
            }
            None => chunks.push_back(Vec::with_capacity(CHUNK_BYTES)),
        }
    }
}
