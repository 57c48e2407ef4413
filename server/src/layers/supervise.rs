//! Runs each call on a task of its own, which can end it while the caller reads nothing: at its
//! deadline, when the server stops, or when it is in others' way.

use std::convert::Infallible;
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::Body;
use axum::extract::Request;
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, stream};
use http::HeaderMap;
use http::header::{CONTENT_LENGTH, CONTENT_TYPE};
use http_body::Frame;
use http_body_util::{BodyExt, StreamBody};
use perfectplay_proto::{REPLICA_HEADER, WORKERS_HEADER};
use tokio::sync::mpsc::{self, UnboundedSender};
use tokio::time::sleep;
use tonic::{Code, Status};
use tracing::Instrument;

use super::protocol::ACCEPTED_ENCODINGS;
use super::report::CallReport;
use crate::call::{Call, Rpc, caller_left, server_bug, shutting_down};

/// The service is asked for its next reply once no more than this is unsent.
const UNSENT_BYTES: usize = 64 << 10;
/// How long a call that has ended may stay in others' way, to read its last reply.
const LAST_REPLY_TIME: Duration = Duration::from_millis(500);
/// Time for a watcher to learn that the server is not serving.
const WATCH_TIME_IN_DRAIN: Duration = Duration::from_secs(1);

type Frames = UnboundedSender<Frame<Bytes>>;

/// The headers go out at once. Until then, tonic would report a missed deadline as CANCELLED.
pub(crate) async fn supervise(
    Extension(call): Extension<Arc<Call>>,
    Extension(report): Extension<Arc<CallReport>>,
    request: Request,
    next: Next,
) -> Response {
    let (frames, mut queue) = mpsc::unbounded_channel();
    let body = stream::poll_fn(move |context| queue.poll_recv(context)).map(Ok::<_, Infallible>);
    let replica = (call.rpc == Rpc::SolveStream).then(|| {
        let workers = call.state.config.workers.to_string();
        [(REPLICA_HEADER, call.state.replica.clone()), (WORKERS_HEADER, workers)]
    });
    let task = async move { report.status.set(run(&call, next.run(request), frames).await) };
    tokio::spawn(task.in_current_span());
    let body = Body::new(StreamBody::new(body));
    ([(CONTENT_TYPE, "application/grpc")], [ACCEPTED_ENCODINGS], replica, body).into_response()
}

/// Sends the replies and then the status, and returns that status.
async fn run(call: &Call, response: impl Future<Output = Response>, frames: Frames) -> Status {
    // Health watches and reflection stay open for as long as their clients run.
    let drained = async {
        call.state.draining.cancelled().await;
        sleep(WATCH_TIME_IN_DRAIN).await;
    };
    let status = tokio::select! {
        biased;
        () = frames.closed() => caller_left(),
        status = call.deadline.passed() => status,
        status = call.must_give_way() => status,
        () = call.state.stopping.cancelled() => shutting_down(),
        () = drained, if matches!(call.rpc, Rpc::Health | Rpc::Reflection) => shutting_down(),
        relayed = AssertUnwindSafe(relay(call, response, &frames)).catch_unwind() => {
            match (relayed.ok().flatten().unwrap_or_else(server_bug), call.fault.get()) {
                // Reflection takes a fault in its request for the end of it.
                (status, Some(fault)) if status.code() == Code::Ok => fault.clone(),
                // tonic calls this INTERNAL, which would invite a retry.
                (status, _) if status.message().starts_with("failed to decode Protobuf") => {
                    Status::invalid_argument(status.message())
                }
                (status, _) => status,
            }
        }
    };
    call.cancel.cancel();
    call.ended.cancel();
    let mut trailers = HeaderMap::new();
    // Our statuses make valid headers, and a caller who has left needs none.
    let _ = status.add_header(&mut trailers);
    let _ = frames.send(Frame::trailers(trailers));

    // tonic cannot reset one stream whose caller does not read, so its whole connection must go.
    tokio::select! {
        biased;
        () = call.outbox.sent_all_but(0) => {}
        _ = sleep(LAST_REPLY_TIME).then(|()| call.must_give_way()) => {
            tracing::info!("closing the connection, whose unread replies are in others' way");
            call.connection.closing.cancel();
        }
    }
    status
}

/// Passes on the service's replies as fast as the caller takes them, and returns its status.
async fn relay(
    call: &Call,
    response: impl Future<Output = Response>,
    frames: &Frames,
) -> Option<Status> {
    let (mut head, mut body) = response.await.into_parts();
    head.headers.remove(CONTENT_LENGTH);
    // While the last replies are held, tonic cannot use their buffer again, or double it.
    let mut _last = Bytes::new();
    while let Some(frame) = body.frame().await {
        _last = match frame.ok()?.into_data() {
            Ok(replies) => replies,
            Err(ending) => return Status::from_header_map(ending.trailers_ref()?),
        };
        for chunk in call.outbox.cut(&_last) {
            let _ = frames.send(Frame::data(chunk));
        }
        call.outbox.sent_all_but(UNSENT_BYTES).await;
    }
    Status::from_header_map(&head.headers)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Config;
    use crate::call::Deadline;
    use crate::connection::Connection;
    use crate::memory::{Caller, Owner};
    use crate::state::State;

    #[tokio::test]
    async fn a_panic_ends_its_call_as_internal_and_frees_its_slot() {
        let state = Arc::new(State::new(Config::default()));
        let connection = Connection::new(&state, None, false);
        let slot = state.call_slots.lease(Owner::new(Caller::ThisProcess), 1).await;
        let deadline = Deadline::of(&HeaderMap::new());
        let call = Call::new(Arc::clone(&state), connection, Rpc::Solve, deadline, slot);
        let (frames, mut sent) = mpsc::unbounded_channel();
        run(&call, async { panic!("a planted bug") }, frames).await;
        drop(call);

        let trailers = sent.recv().await.unwrap().into_trailers().unwrap();
        assert_eq!(Status::from_header_map(&trailers).unwrap().code(), Code::Internal);
        assert_eq!(state.call_slots.in_use(), 0);
    }
}
