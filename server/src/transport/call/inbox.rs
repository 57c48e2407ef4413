//! Reads gRPC messages, each into memory that was reserved first.

use std::io::Read;

use bytes::{Buf, Bytes};
use flate2::bufread::MultiGzDecoder;
use http::Request;
use http_body_util::BodyExt;
use tonic::Status;
use tonic::body::Body;

use super::Call;
use crate::memory::Message;
use crate::work::PlannedBatch;

/// DEFLATE cannot expand data by more than this.
const GZIP_RATIO: usize = 1_032;

pub(crate) struct Inbox {
    body: Body,
    unread: Bytes,
    is_gzip: bool,
}

impl Inbox {
    pub(crate) fn new(request: Request<Body>) -> Result<Self, Status> {
        let is_gzip = match request.headers().get("grpc-encoding").map(|value| value.as_bytes()) {
            None | Some(b"identity") => false,
            Some(b"gzip") => true,
            Some(_) => {
                return Err(Status::unimplemented(
                    "the only compression that this server takes is gzip",
                ));
            }
        };
        Ok(Self { body: request.into_body(), unread: Bytes::new(), is_gzip })
    }

    pub(crate) async fn only_message(mut self, call: &Call) -> Result<Message, Status> {
        self.next_message(call)
            .await?
            .ok_or_else(|| Status::invalid_argument("the call has no request message"))
    }

    pub(crate) async fn next_message(&mut self, call: &Call) -> Result<Option<Message>, Status> {
        if !self.has_more().await? {
            return Ok(None);
        }
        let mut header = &self.read(5).await?[..];
        let (flag, len) = (header.get_u8(), header.get_u32() as usize);
        let (most, max_batch) = (call.state.config.max_message_size, call.state.config.max_batch);
        if len > most {
            let cause = format!(
                "the message takes {len} bytes, above the limit of {most} (--max-message-size)"
            );
            return Err(Status::resource_exhausted(cause));
        }
        let expanded = match (flag, self.is_gzip) {
            (0, _) => 0,
            (1, true) => len.saturating_mul(GZIP_RATIO).min(most),
            _ => {
                return Err(Status::invalid_argument(
                    "the message is compressed, but grpc-encoding is not gzip",
                ));
            }
        };
        let plan = PlannedBatch::plan_bytes(len.max(expanded), max_batch);
        let memory = call.request_memory.reserve(len + expanded + plan).await;
        let bytes = self.read(len).await?;
        let message = memory.fill(bytes);
        if flag == 0 {
            return Ok(Some(message));
        }
        let inflated = tokio::task::spawn_blocking(move || inflate(message, most)).await;
        inflated
            .map_err(|_| Status::internal("decompression failed; this is a bug in the server"))?
            .map(Some)
    }

    async fn has_more(&mut self) -> Result<bool, Status> {
        while self.unread.is_empty() {
            let Some(frame) = self.body.frame().await else { return Ok(false) };
            let frame = frame.map_err(|_| Status::cancelled("the caller left"))?;
            self.unread = frame.into_data().unwrap_or_default();
        }
        Ok(true)
    }

    async fn read(&mut self, len: usize) -> Result<Vec<u8>, Status> {
        let mut bytes = Vec::with_capacity(len);
        while bytes.len() < len {
            if !self.has_more().await? {
                return Err(Status::invalid_argument("the request ends inside a message"));
            }
            let taken = self.unread.len().min(len - bytes.len());
            bytes.extend_from_slice(&self.unread[..taken]);
            self.unread.advance(taken);
        }
        Ok(bytes)
    }
}

fn inflate(mut message: Message, most: usize) -> Result<Message, Status> {
    let mut bytes =
        Vec::with_capacity(message.bytes.len().saturating_mul(GZIP_RATIO).min(most) + 1);
    MultiGzDecoder::new(&message.bytes[..]).take(most as u64 + 1).read_to_end(&mut bytes).map_err(
        |error| Status::invalid_argument(format!("the message is not valid gzip: {error}")),
    )?;
    if bytes.len() > most {
        let cause =
            format!("the message expands past the limit of {most} bytes (--max-message-size)");
        return Err(Status::resource_exhausted(cause));
    }
    bytes.shrink_to_fit();
    message.bytes = bytes;
    Ok(message)
}
