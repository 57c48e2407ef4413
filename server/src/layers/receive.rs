//! Takes a request's bytes from its connection, for as long as they come.

use std::mem;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, BodyDataStream, HttpBody};
use axum::extract::Request;
use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use tokio::time::timeout;

use crate::connection::{Connection, STREAM_HEADER, Waiting};

/// How long a caller gets to end a request that has been answered early. HTTP/2 would reset it at
/// once, as gRPC suggests, but HAProxy then loses the status that came just before.
const LINGER: Duration = Duration::from_secs(1);

struct Received {
    chunks: BodyDataStream,
    waiting: Arc<Waiting>,
    stream: u32,
}

pub(crate) async fn receive(
    Extension(connection): Extension<Arc<Connection>>,
    request: Request,
) -> Request {
    // Ours comes after any that the caller sent.
    let header = request.headers().get_all(STREAM_HEADER).iter().next_back();
    let stream = header.and_then(|value| value.to_str().ok()?.parse().ok()).unwrap_or_default();
    let waiting = Arc::clone(&connection.waiting);
    request.map(|body| {
        Body::from_stream(Received { chunks: body.into_data_stream(), waiting, stream })
    })
}

impl Stream for Received {
    type Item = Result<Bytes, axum::Error>;

    fn poll_next(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let chunk = self.chunks.poll_next_unpin(context);
        if chunk.is_pending() {
            self.waiting.add(self.stream);
        }
        chunk
    }
}

impl Drop for Received {
    fn drop(&mut self) {
        self.waiting.remove(self.stream);
        if !self.chunks.is_end_stream() {
            let rest = mem::replace(&mut self.chunks, Body::empty().into_data_stream());
            tokio::spawn(timeout(LINGER, rest.try_for_each(async |_| Ok(()))));
        }
    }
}
