//! The replies that a caller has not read yet.
//!
//! HTTP/2 is given small copies, and the replies stay here, where ending the call can free them.
//! Copying also joins tiny replies into one frame: h2 peers close a connection that sends them too
//! many tiny frames.

use std::collections::VecDeque;
use std::future::poll_fn;
use std::sync::Arc;
use std::task::{Context, Poll, Waker, ready};
use std::time::{Duration, Instant};

use bytes::buf::Chain;
use bytes::{Buf, BufMut, Bytes};
use h2::SendStream;
use http::HeaderMap;
use parking_lot::Mutex;
use tokio::sync::Notify;
use tonic::Status;

use super::progress::Progress;
use super::slot::SharedSlot;
use crate::memory::{REPLY_OVERHEAD, Reply, ReplyRoom};

/// No new job starts while this much is unread.
const BACKLOG_BYTES: usize = 256 << 10;
const CHUNK_BYTES: usize = 16 << 10;

struct QueuedReply {
    unsent: Chain<Bytes, Bytes>,
    cost: usize,
    is_begun: bool,
    _room: Option<ReplyRoom>,
}

struct ReplyQueue {
    replies: VecDeque<QueuedReply>,
    backlog: usize,
    /// How well the caller has kept up since something came to an empty queue.
    download: Progress,
    last_sent: Instant,
    /// When the last reply was queued, heartbeats aside.
    last_news: Instant,
    status: Option<Status>,
    sender: Option<Waker>,
}

pub(crate) struct Outbox {
    queue: Mutex<ReplyQueue>,
    sent: Notify,
}

impl Default for Outbox {
    fn default() -> Self {
        let queue = ReplyQueue {
            replies: VecDeque::new(),
            backlog: 0,
            download: Progress::start(),
            last_sent: Instant::now(),
            last_news: Instant::now(),
            status: None,
            sender: None,
        };
        Self { queue: Mutex::new(queue), sent: Notify::new() }
    }
}

impl Outbox {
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
        let mut queue = self.queue.lock();
        if !queue.is_owed_a_read() {
            queue.download = Progress::start();
        }
        change(&mut queue);
        if let Some(sender) = queue.sender.take() {
            sender.wake();
        }
    }

    pub(crate) async fn has_room(&self) {
        loop {
            let sent = self.sent.notified();
            if self.queue.lock().backlog < BACKLOG_BYTES {
                return;
            }
            sent.await;
        }
    }

    pub(crate) fn is_quiet_for(&self, time: Duration) -> bool {
        let queue = self.queue.lock();
        queue.replies.is_empty() && queue.last_sent.elapsed() >= time
    }

    pub(super) fn has_no_news_for(&self, time: Duration) -> bool {
        let queue = self.queue.lock();
        queue.replies.is_empty() && queue.last_news.elapsed() >= time
    }

    pub(super) fn is_stalled_for(&self, time: Duration) -> bool {
        let queue = self.queue.lock();
        queue.is_owed_a_read() && queue.download.is_behind_by(time)
    }

    /// Frees even a half-sent reply.
    pub(super) fn discard(&self) {
        self.update(|queue| queue.replies.clear());
    }

    /// Hands the replies and then the status to HTTP/2, as fast as the caller takes them. It ends
    /// early if the caller leaves.
    pub(super) async fn deliver(&self, stream: &mut SendStream<Bytes>, slot: Arc<SharedSlot>) {
        poll_fn(|context| self.poll_deliver(stream, &slot, context)).await;
    }

    fn poll_deliver(
        &self,
        stream: &mut SendStream<Bytes>,
        slot: &Arc<SharedSlot>,
        context: &mut Context<'_>,
    ) -> Poll<()> {
        if stream.poll_reset(context).is_ready() {
            return Poll::Ready(());
        }
        let mut queue = self.queue.lock();
        queue.sender = Some(context.waker().clone());
        while !queue.replies.is_empty() {
            // Asking for more would let a stalled call take its connection's window from others.
            stream.reserve_capacity(1);
            while stream.capacity() == 0 {
                let Some(Ok(_)) = ready!(stream.poll_capacity(context)) else {
                    return Poll::Ready(());
                };
            }
            let chunk = Chunk { bytes: queue.take_chunk(), _slot: Arc::clone(slot) };
            self.sent.notify_waiters();
            if stream.send_data(Bytes::from_owner(chunk), false).is_err() {
                return Poll::Ready(());
            }
        }
        let Some(status) = &queue.status else { return Poll::Pending };
        let mut trailers = HeaderMap::new();
        // Our statuses make valid headers, and a caller who has left needs none.
        let _ = status.add_header(&mut trailers);
        let _ = stream.send_trailers(trailers);
        Poll::Ready(())
    }
}

/// Puts gRPC's header before a message: it is not compressed, and has this length.
pub(crate) fn framed(message: Vec<u8>) -> Chain<Bytes, Bytes> {
    let header = [&[0][..], &(message.len() as u32).to_be_bytes()].concat();
    Bytes::from(header).chain(message.into())
}

struct Chunk {
    bytes: Vec<u8>,
    _slot: Arc<SharedSlot>,
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl ReplyQueue {
    fn is_owed_a_read(&self) -> bool {
        !self.replies.is_empty() || self.status.is_some()
    }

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
                self.replies.pop_front();
            }
        }
        self.download.record(chunk.len());
        self.last_sent = Instant::now();
        chunk
    }
}
