//! Follows a call's replies through tonic to the socket, and keeps their memory counted until then.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use bytes::Bytes;
use parking_lot::Mutex;
use perfectplay_proto::Encoded;
use tokio::sync::watch;

use super::TransferProgress;
use crate::memory::{REPLY_OVERHEAD, Reply, ReplyRoom};

/// A slow reader's progress shows in steps of this size.
const CHUNK_BYTES: usize = 16 << 10;

pub(crate) struct Outbox {
    /// The memory of the replies that tonic is encoding.
    rooms: Mutex<Vec<ReplyRoom>>,
    unsent: watch::Sender<Unsent>,
}

struct Unsent {
    /// What the chunks cost that HTTP/2 has yet to write.
    bytes: usize,
    /// How well the caller has kept up, since there were none.
    download: TransferProgress,
    last_sent: Instant,
}

/// A piece of the response. HTTP/2 drops it once it is written.
struct Chunk {
    bytes: Bytes,
    _rooms: Arc<[ReplyRoom]>,
    unsent: watch::Sender<Unsent>,
}

impl Default for Outbox {
    fn default() -> Self {
        let unsent =
            Unsent { bytes: 0, download: TransferProgress::start(), last_sent: Instant::now() };
        Self { rooms: Mutex::default(), unsent: watch::Sender::new(unsent) }
    }
}

impl Outbox {
    /// The message to give to tonic.
    pub(crate) fn hand_over(&self, Reply { bytes, room }: Reply) -> Encoded {
        self.rooms.lock().push(room);
        Encoded(bytes.into())
    }

    /// Cuts what tonic has encoded into chunks, which hold the memory of its replies.
    pub(crate) fn cut(&self, encoded: &Bytes) -> Vec<Bytes> {
        let rooms: Arc<[_]> = mem::take(&mut *self.rooms.lock()).into();
        let track = |part: &[u8]| {
            self.unsent.send_modify(|unsent| {
                if unsent.bytes == 0 {
                    unsent.download = TransferProgress::start();
                }
                unsent.bytes += part.len() + REPLY_OVERHEAD;
            });
            let (_rooms, unsent) = (Arc::clone(&rooms), self.unsent.clone());
            Bytes::from_owner(Chunk { bytes: encoded.slice_ref(part), _rooms, unsent })
        };
        encoded.chunks(CHUNK_BYTES).map(track).collect()
    }

    /// Waits until no more than `bytes` are unsent.
    pub(crate) async fn sent_all_but(&self, bytes: usize) {
        let _ = self.unsent.subscribe().wait_for(|unsent| unsent.bytes <= bytes).await;
    }

    pub(super) fn is_quiet_for(&self, time: Duration) -> bool {
        let unsent = self.unsent.borrow();
        unsent.bytes == 0 && unsent.last_sent.elapsed() >= time
    }

    pub(super) fn is_stalled_for(&self, time: Duration) -> bool {
        let unsent = self.unsent.borrow();
        unsent.bytes > 0 && unsent.download.is_behind_by(time)
    }
}

impl AsRef<[u8]> for Chunk {
    fn as_ref(&self) -> &[u8] {
        &self.bytes
    }
}

impl Drop for Chunk {
    fn drop(&mut self) {
        self.unsent.send_modify(|unsent| {
            unsent.bytes -= self.bytes.len() + REPLY_OVERHEAD;
            unsent.download.record(self.bytes.len());
            unsent.last_sent = Instant::now();
        });
    }
}
