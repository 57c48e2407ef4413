//! The request bytes that have arrived and are not read yet.
//!
//! They are taken from h2 at once, where each frame costs hundreds of bytes however small it is.
//! The caller gets its window back only as they are read.

use std::collections::VecDeque;
use std::convert::Infallible;
use std::future;
use std::sync::Arc;
use std::time::Duration;

use bytes::{Buf, BytesMut};
use h2::{FlowControl, RecvStream};
use parking_lot::Mutex;
use perfectplay_proto::Reason;
use tokio::sync::Notify;
use tonic::Status;

use super::caller_left;
use super::progress::Progress;
use crate::memory::CallWindow;

/// Small frames are joined into chunks of this size.
const CHUNK_BYTES: usize = 4 << 10;

pub(crate) struct Received {
    buffer: Mutex<Buffer>,
    arrived: Notify,
}

struct Buffer {
    chunks: VecDeque<BytesMut>,
    has_begun: bool,
    /// How the request ends after those chunks, once that is known.
    ending: Option<Result<(), Status>>,
    /// It is there while the call waits for bytes that the caller owes it.
    upload: Option<Progress>,
    flow: FlowControl,
    window: CallWindow,
}

impl Buffer {
    fn append(&mut self, mut bytes: &[u8]) {
        self.has_begun = true;
        if let Some(last) = self.chunks.back_mut() {
            let fits = bytes.len().min(last.capacity() - last.len());
            last.extend_from_slice(&bytes[..fits]);
            bytes.advance(fits);
        }
        if !bytes.is_empty() {
            let mut chunk = BytesMut::with_capacity(bytes.len().max(CHUNK_BYTES));
            chunk.extend_from_slice(bytes);
            self.chunks.push_back(chunk);
        }
    }

    fn move_into(&mut self, out: &mut Vec<u8>, most: usize) {
        let mut moved = 0;
        while moved < most
            && let Some(first) = self.chunks.front_mut()
        {
            let len = first.len().min(most - moved);
            out.extend_from_slice(&first[..len]);
            first.advance(len);
            moved += len;
            if first.is_empty() {
                self.chunks.pop_front();
            }
        }
        self.window.read(moved);
        // It fails only if the caller has left, which the ending tells.
        let _ = self.flow.release_capacity(moved);
        if let Some(upload) = &mut self.upload {
            upload.record(moved);
        }
    }
}

impl Received {
    pub(crate) fn new(body: &mut RecvStream, window: CallWindow) -> Arc<Self> {
        let flow = body.flow_control().clone();
        let buffer = Buffer {
            chunks: VecDeque::new(),
            has_begun: false,
            ending: None,
            upload: None,
            flow,
            window,
        };
        Arc::new(Self { buffer: Mutex::new(buffer), arrived: Notify::new() })
    }

    /// Takes in the bytes of `body`. It must run for as long as the call does.
    pub(crate) async fn receive(&self, body: &mut RecvStream) -> Infallible {
        let ending = loop {
            let bytes = match body.data().await {
                Some(Ok(bytes)) => bytes,
                Some(Err(_)) => break Err(caller_left()),
                None => break Ok(()),
            };
            let mut buffer = self.buffer.lock();
            if !buffer.window.receive(bytes.len()) {
                let _ = buffer.flow.release_capacity(bytes.len());
                break Err(Reason::Busy.status("the server has no memory for more unread requests"));
            }
            buffer.append(&bytes);
            self.arrived.notify_one();
        };
        self.buffer.lock().ending = Some(ending);
        self.arrived.notify_one();
        discard(body).await;
        future::pending().await
    }

    /// Waits for a byte, or for the end of the request.
    pub(super) async fn has_more(&self) -> Result<bool, Status> {
        loop {
            match &*self.buffer.lock() {
                Buffer { chunks, .. } if !chunks.is_empty() => return Ok(true),
                Buffer { ending: Some(ending), .. } => return ending.clone().map(|()| false),
                _ => {}
            }
            self.arrived.notified().await;
        }
    }

    pub(super) async fn read(&self, len: usize) -> Result<Vec<u8>, Status> {
        let mut bytes = Vec::with_capacity(len);
        while bytes.len() < len {
            if !self.has_more().await? {
                return Err(Status::invalid_argument("the request ends inside a message"));
            }
            let missing = len - bytes.len();
            self.buffer.lock().move_into(&mut bytes, missing);
        }
        Ok(bytes)
    }

    /// Runs a wait for bytes that the caller owes, and meanwhile measures its progress.
    pub(super) async fn owed<T>(&self, wait: impl Future<Output = T>) -> T {
        self.buffer.lock().upload = Some(Progress::start());
        let result = wait.await;
        self.buffer.lock().upload = None;
        result
    }

    pub(super) fn has_begun(&self) -> bool {
        self.buffer.lock().has_begun
    }

    pub(super) fn is_stalled_for(&self, time: Duration) -> bool {
        self.buffer.lock().upload.is_some_and(|upload| upload.is_behind_by(time))
    }
}

/// Lets the caller end a request that has been answered early. h2 would reset it at once, as gRPC
/// suggests, but HAProxy then loses the status that came just before.
pub(crate) async fn linger(mut body: RecvStream) {
    const LONGEST: Duration = Duration::from_secs(1);
    let flow = body.flow_control();
    let _ = flow.release_capacity(flow.used_capacity());
    let _ = tokio::time::timeout(LONGEST, discard(&mut body)).await;
}

/// Drops the rest of a request as it arrives, so that it takes no memory and no window.
async fn discard(body: &mut RecvStream) {
    while let Some(Ok(bytes)) = body.data().await {
        let _ = body.flow_control().release_capacity(bytes.len());
    }
}
