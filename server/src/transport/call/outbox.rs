//! The replies that a caller has not read yet.
//!
//! HTTP/2 is given small copies, and the replies stay here, where ending the call can free them.
//! Copying also joins tiny replies into one frame: h2 peers close a connection that sends them too
//! many tiny frames.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use bytes::buf::Chain;
use bytes::{Buf, BufMut, Bytes};
use http::HeaderMap;
use http_body::Frame;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tonic::Status;

use super::slot::Slot;
use crate::memory::{REPLY_OVERHEAD, Reply, ReplyRoom};

/// No new job starts while this much is unread.
const BACKLOG_BYTES: usize = 256 << 10;
const CHUNK_BYTES: usize = 32 << 10;

struct QueuedReply {
    unsent: Chain<Bytes, Bytes>,
    cost: usize,
    is_begun: bool,
    _room: Option<ReplyRoom>,
}

struct ReplyQueue {
    replies: VecDeque<QueuedReply>,
    backlog: usize,
    /// When a reply was last sent in full, or came to an empty queue.
    moved: Instant,
    /// When the last reply was queued, heartbeats aside.
    last_news: Instant,
    status: Option<Status>,
    is_abandoned: bool,
    reader: Option<Waker>,
}

struct Shared {
    queue: Mutex<ReplyQueue>,
    read: Notify,
}

pub(crate) struct Outbox(Arc<Shared>);

impl Default for Outbox {
    fn default() -> Self {
        let queue = ReplyQueue {
            replies: VecDeque::new(),
            backlog: 0,
            moved: Instant::now(),
            last_news: Instant::now(),
            status: None,
            is_abandoned: false,
            reader: None,
        };
        Self(Arc::new(Shared { queue: Mutex::new(queue), read: Notify::new() }))
    }
}

impl Outbox {
    pub(super) fn body(&self, slot: Slot) -> ReplyBody {
        ReplyBody { shared: Arc::clone(&self.0), slot: Arc::new(slot), has_ended: false }
    }

    pub(crate) fn send(&self, Reply { bytes, room }: Reply) {
        self.push(framed(bytes), Some(room));
    }

    /// Sends an empty message, which shows that the call is alive.
    pub(crate) fn send_heartbeat(&self) {
        self.push(framed(Vec::new()), None);
    }

    /// Sends bytes that another service has already framed.
    pub(crate) fn forward(&self, framed: &[u8]) {
        self.push(Bytes::new().chain(Bytes::copy_from_slice(framed)), None);
    }

    fn push(&self, unsent: Chain<Bytes, Bytes>, room: Option<ReplyRoom>) {
        self.update(|queue| {
            if queue.replies.is_empty() {
                queue.moved = Instant::now();
            }
            if unsent.last_ref().has_remaining() {
                queue.last_news = Instant::now();
            }
            let cost = unsent.remaining() + REPLY_OVERHEAD;
            queue.backlog += cost;
            queue.replies.push_back(QueuedReply { unsent, cost, is_begun: false, _room: room });
        });
    }

    /// Ends the call after the queued replies.
    pub(super) fn finish(&self, status: Status) {
        self.update(|queue| queue.status = Some(status));
    }

    /// Ends the call now. Only a reply that is half sent is kept, since stock clients would report
    /// a cut message instead of the status.
    pub(super) fn abort(&self, status: Status) {
        self.update(|queue| {
            queue.replies.retain(|reply| reply.is_begun);
            queue.status = Some(status);
        });
    }

    fn update(&self, change: impl FnOnce(&mut ReplyQueue)) {
        let mut queue = self.0.queue.lock();
        change(&mut queue);
        if let Some(reader) = queue.reader.take() {
            reader.wake();
        }
    }

    pub(crate) async fn has_room(&self) {
        self.wait_until(|queue| queue.backlog < BACKLOG_BYTES).await;
    }

    pub(super) async fn abandoned(&self) {
        self.wait_until(|queue| queue.is_abandoned).await;
    }

    async fn wait_until(&self, is_met: impl Fn(&ReplyQueue) -> bool) {
        loop {
            let read = self.0.read.notified();
            if is_met(&self.0.queue.lock()) {
                return;
            }
            read.await;
        }
    }

    pub(crate) fn is_quiet_for(&self, time: Duration) -> bool {
        let queue = self.0.queue.lock();
        queue.replies.is_empty() && queue.moved.elapsed() >= time
    }

    pub(super) fn has_no_news_for(&self, time: Duration) -> bool {
        let queue = self.0.queue.lock();
        queue.replies.is_empty() && queue.last_news.elapsed() >= time
    }

    /// Whether the caller has read no whole reply, nor the ending, for this long.
    pub(super) fn is_stuck_for(&self, time: Duration) -> bool {
        let queue = self.0.queue.lock();
        (!queue.replies.is_empty() || queue.status.is_some()) && queue.moved.elapsed() >= time
    }

    /// Frees even a half-sent reply.
    pub(super) fn discard(&self) {
        self.update(|queue| queue.replies.clear());
    }
}

/// Puts gRPC's header before a message: it is not compressed, and has this length.
fn framed(message: Vec<u8>) -> Chain<Bytes, Bytes> {
    let header = [&[0][..], &(message.len() as u32).to_be_bytes()].concat();
    Bytes::from(header).chain(message.into())
}

/// The response body. HTTP/2 drops it when the caller leaves.
pub(super) struct ReplyBody {
    shared: Arc<Shared>,
    slot: Arc<Slot>,
    has_ended: bool,
}

struct Chunk {
    bytes: Vec<u8>,
    _slot: Arc<Slot>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ReplyQueue {
    fn take_chunk(&mut self) -> Vec<u8> {
        let mut chunk = Vec::with_capacity(self.backlog.min(CHUNK_BYTES));
        while chunk.len() < CHUNK_BYTES
            && let Some(reply) = self.replies.front_mut()
        {
            let room = CHUNK_BYTES - chunk.len();
            chunk.put((&mut reply.unsent).take(room));
            reply.is_begun = true;
            if !reply.unsent.has_remaining() {
                self.backlog -= reply.cost;
                self.moved = Instant::now();
                self.replies.pop_front();
            }
        }
        chunk
    }
}

impl http_body::Body for ReplyBody {
    type Data = Bytes;
    type Error = Infallible;

    fn poll_frame(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
    ) -> Poll<Option<Result<Frame<Bytes>, Infallible>>> {
        let this = self.get_mut();
        let mut queue = this.shared.queue.lock();
        let frame = if this.has_ended {
            None
        } else if !queue.replies.is_empty() {
            let chunk = Chunk { bytes: queue.take_chunk(), _slot: Arc::clone(&this.slot) };
            this.shared.read.notify_waiters();
            Some(Frame::data(Bytes::from_owner(chunk)))
        } else if let Some(status) = &queue.status {
            let mut trailers = HeaderMap::new();
            // It can only fail on metadata, and these statuses carry none.
            let _ = status.add_header(&mut trailers);
            this.has_ended = true;
            Some(Frame::trailers(trailers))
        } else {
            queue.reader = Some(context.waker().clone());
            return Poll::Pending;
        };
        Poll::Ready(frame.map(Ok))
    }

    fn is_end_stream(&self) -> bool {
        self.has_ended
    }
}

impl Drop for ReplyBody {
    fn drop(&mut self) {
        let mut queue = self.shared.queue.lock();
        queue.is_abandoned = true;
        queue.replies.clear();
        self.shared.read.notify_waiters();
    }
}
