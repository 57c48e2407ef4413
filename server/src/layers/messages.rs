//! Lets a request message reach tonic only once it is within the limit and has its memory.
//!
//! It also inflates gzip, which tonic would do uncounted, and on a thread that others need for I/O.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use axum::Extension;
use axum::body::{Body, BodyDataStream};
use axum::extract::Request;
use bytes::{Buf, Bytes};
use flate2::bufread::MultiGzDecoder;
use futures_util::{StreamExt, TryStreamExt, stream};
use perfectplay_proto::{RESENDS_HEADER, Reason};
use tonic::Status;

use super::protocol::ENCODING;
use crate::call::{
    Call, Rpc, SMALL_MESSAGE_BYTES, TransferProgress, caller_left, server_bug, shutting_down,
};
use crate::work::PlannedBatch;

/// A message starts with a flag for compression, and its length.
const PREFIX_BYTES: usize = 5;
/// A batch of no positions. tonic keeps the buffer of a stream's last message, so this follows each
/// large one.
const EMPTY_BATCH: &[u8] = &[0, 0, 0, 0, 2, 2 << 3, 0];
/// Requests that hold no positions hold one name at most.
const SMALL_REQUEST_BYTES: usize = 4 << 10;
/// DEFLATE cannot expand data by more than this.
const GZIP_RATIO: usize = 1_032;
/// During a drain, a stream that is idle for this long is ended.
const LONGEST_PAUSE_IN_DRAIN: Duration = Duration::from_secs(1);

pub(crate) async fn lease_messages(
    Extension(call): Extension<Arc<Call>>,
    mut request: Request,
) -> Request {
    let is_gzip = request.headers_mut().remove(ENCODING).is_some_and(|name| name == "gzip");
    let resends = request.headers().contains_key(RESENDS_HEADER);
    request.map(|body| {
        let (chunks, unread, shared) = (body.into_data_stream(), Bytes::new(), Arc::clone(&call));
        let inbox = Inbox { call: shared, chunks, unread, is_gzip, resends, last_len: None };
        let messages = stream::try_unfold(inbox, async |mut inbox| {
            let message = inbox.next().await?;
            inbox.last_len = message.as_ref().map(Bytes::len);
            Ok::<_, Status>(message.map(|message| (message, inbox)))
        });
        // tonic reserves room when it sees the prefix, even for bytes that it already has.
        let parts =
            messages.map_ok(|mut rest| stream::iter([rest.split_to(PREFIX_BYTES), rest].map(Ok)));
        let parts = parts.try_flatten().take_until(call.ended.clone().cancelled_owned());
        Body::from_stream(parts.inspect_err(move |fault: &Status| {
            let _ = call.fault.set(fault.clone());
        }))
    })
}

struct Inbox {
    call: Arc<Call>,
    chunks: BodyDataStream,
    unread: Bytes,
    is_gzip: bool,
    /// The caller's word that it takes its positions elsewhere when its stream ends.
    resends: bool,
    last_len: Option<usize>,
}

impl Inbox {
    async fn next(&mut self) -> Result<Option<Bytes>, Status> {
        // gRPC prescribes this code. tonic would say INTERNAL.
        let wrong_count = |got: &str| {
            Status::unimplemented(format!("this method takes one request message, and got {got}"))
        };
        let (call, resends) = (Arc::clone(&self.call), self.resends);
        let has_more = match (call.rpc, self.last_len) {
            (Rpc::SolveStream, Some(SMALL_MESSAGE_BYTES..)) => return Ok(Some(EMPTY_BATCH.into())),
            // A message that has begun is read to its end, even in a drain.
            (Rpc::SolveStream, _) => tokio::select! {
                biased;
                () = must_close(&call, resends) => Err(shutting_down()),
                has_more = self.has_more() => has_more,
            }?,
            (Rpc::Reflection, _) => self.has_more().await?,
            (_, None) if !self.has_more().await? => return Err(wrong_count("none")),
            (_, Some(_)) if owed(&call, self.has_more()).await? => return Err(wrong_count("more")),
            (_, last_len) => last_len.is_none(),
        };
        if has_more { self.message(&call).await.map(Some) } else { Ok(None) }
    }

    /// Waits for a byte, or for the end of the request.
    async fn has_more(&mut self) -> Result<bool, Status> {
        while self.unread.is_empty() {
            let Some(chunk) = self.chunks.next().await else { return Ok(false) };
            self.unread = chunk.map_err(|_| caller_left())?;
            self.call.upload.lock().has_begun = true;
        }
        Ok(true)
    }

    /// Appends to `bytes` until there are `len`.
    async fn read(&mut self, mut bytes: Vec<u8>, len: usize) -> Result<Vec<u8>, Status> {
        bytes.reserve_exact(len - bytes.len());
        while bytes.len() < len {
            if !self.has_more().await? {
                return Err(Status::invalid_argument("the request ends inside a message"));
            }
            let part = self.unread.split_to(self.unread.len().min(len - bytes.len()));
            bytes.extend_from_slice(&part);
            if let Some(owed) = &mut self.call.upload.lock().owed {
                owed.record(part.len());
            }
        }
        Ok(bytes)
    }

    /// The next message, uncompressed, with its prefix.
    async fn message(&mut self, call: &Call) -> Result<Bytes, Status> {
        let prefix = self.read(Vec::new(), PREFIX_BYTES).await?;
        let (flag, len) = (prefix[0], (&prefix[1..]).get_u32() as usize);
        let (config, has_positions) =
            (&call.state.config, matches!(call.rpc, Rpc::Solve | Rpc::SolveStream | Rpc::Analyze));
        let (most, name) = match has_positions {
            true => (config.max_message_size, "(--max-message-size)"),
            false => (SMALL_REQUEST_BYTES, "for this method"),
        };
        if len > most {
            let cause = format!("the message takes {len} bytes, above the limit of {most} {name}");
            return Err(Reason::TooLarge.status(cause));
        }
        let expanded = match (flag, self.is_gzip) {
            (0, _) => 0,
            (1, true) => len.saturating_mul(GZIP_RATIO).min(most),
            // gRPC prescribes this code.
            _ => {
                return Err(Status::internal(format!(
                    "the message's Compressed-Flag is {flag}, which its grpc-encoding does not allow"
                )));
            }
        };
        let plan = PlannedBatch::plan_bytes(len.max(expanded), config.max_batch);
        let mut memory = call.request_memory.reserve(len + expanded + plan).await;
        let mut message = owed(call, self.read(prefix, PREFIX_BYTES + len)).await?;
        if flag == 1 {
            // The memory goes along, since the thread may outlive the call.
            let inflating =
                tokio::task::spawn_blocking(move || (inflate(&message, expanded), memory));
            let inflated;
            (inflated, memory) = inflating.await.map_err(|_| server_bug())?;
            message = inflated?.ok_or_else(|| {
                let cause = format!("the message expands past the limit of {most} bytes {name}");
                Reason::TooLarge.status(cause)
            })?;
        }
        *call.unclaimed.lock() = has_positions.then_some(memory);
        Ok(message.into())
    }
}

/// Runs a wait for bytes that the caller owes, and meanwhile measures its progress.
async fn owed<T>(call: &Call, wait: impl Future<Output = T>) -> T {
    call.upload.lock().owed = Some(TransferProgress::start());
    let result = wait.await;
    call.upload.lock().owed = None;
    result
}

/// Resolves once a stream may take no more batches. Ending it fails the call of a stock client, so
/// that gets time to finish by itself.
async fn must_close(call: &Call, resends: bool) {
    call.state.draining.cancelled().await;
    while !(resends
        || call.state.closing_streams.is_cancelled()
        || call.is_idle_for(LONGEST_PAUSE_IN_DRAIN))
    {
        tokio::time::sleep(LONGEST_PAUSE_IN_DRAIN / 20).await;
    }
}

/// The same message uncompressed, unless it expands past `most` bytes.
fn inflate(message: &[u8], most: usize) -> Result<Option<Vec<u8>>, Status> {
    let mut plain = Vec::with_capacity(PREFIX_BYTES + most + 1);
    plain.resize(PREFIX_BYTES, 0);
    let mut gzip = MultiGzDecoder::new(&message[PREFIX_BYTES..]).take(most as u64 + 1);
    let len = gzip.read_to_end(&mut plain).map_err(|error| {
        Status::invalid_argument(format!("the message is not valid gzip: {error}"))
    })?;
    plain[1..PREFIX_BYTES].copy_from_slice(&(len as u32).to_be_bytes());
    Ok((len <= most).then_some(plain))
}
