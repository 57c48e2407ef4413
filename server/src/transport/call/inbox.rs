//! Reads gRPC messages, each into memory that was reserved first.

use std::io::Read;
use std::sync::Arc;

use bytes::Buf;
use flate2::bufread::MultiGzDecoder;
use http::HeaderMap;
use perfectplay_proto::Reason;
use perfectplay_solver::text::quoted;
use tonic::Status;

use super::{Call, Received};
use crate::memory::Message;
use crate::work::PlannedBatch;

/// DEFLATE cannot expand data by more than this.
const GZIP_RATIO: usize = 1_032;

pub(crate) struct Inbox {
    received: Arc<Received>,
    is_gzip: bool,
    /// A limit on each message in place of the server's.
    own_limit: Option<usize>,
}

/// The most bytes in a message, and how a refusal names that.
#[derive(Clone, Copy)]
struct Limit(usize, &'static str);

impl Inbox {
    pub(crate) fn new(headers: &HeaderMap, received: &Arc<Received>) -> Result<Self, Status> {
        let is_gzip = match headers.get("grpc-encoding").map(|value| value.as_bytes()) {
            None | Some(b"identity") => false,
            Some(b"gzip") => true,
            Some(other) => {
                return Err(Status::unimplemented(format!(
                    "this server does not take the compression {}, only gzip or identity",
                    quoted(&String::from_utf8_lossy(other))
                )));
            }
        };
        Ok(Self { received: Arc::clone(received), is_gzip, own_limit: None })
    }

    pub(crate) fn limited_to(self, most_bytes: usize) -> Self {
        Self { own_limit: Some(most_bytes), ..self }
    }

    /// gRPC prescribes UNIMPLEMENTED for any other number of messages.
    pub(crate) async fn only_message(mut self, call: &Call) -> Result<Message, Status> {
        let Some(message) = self.next_message(call).await? else {
            return Err(Status::unimplemented(
                "this method takes one request message, and got none",
            ));
        };
        if self.received.owed(self.has_more()).await? {
            return Err(Status::unimplemented(
                "this method takes one request message, and got more",
            ));
        }
        Ok(message)
    }

    /// Waits for the start of a message, or for the end of the request.
    pub(crate) async fn has_more(&self) -> Result<bool, Status> {
        self.received.has_more().await
    }

    pub(crate) async fn next_message(&mut self, call: &Call) -> Result<Option<Message>, Status> {
        if !self.has_more().await? {
            return Ok(None);
        }
        let mut header = &self.received.read(5).await?[..];
        let (flag, len) = (header.get_u8(), header.get_u32() as usize);
        let limit @ Limit(most, name) = match self.own_limit {
            Some(most) => Limit(most, "for this method"),
            None => Limit(call.state.config.max_message_size, "(--max-message-size)"),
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
        let plan = match self.own_limit {
            Some(_) => 0,
            None => PlannedBatch::plan_bytes(len.max(expanded), call.state.config.max_batch),
        };
        let memory = call.request_memory.reserve(len + expanded + plan).await;
        let message = memory.fill(self.received.owed(self.received.read(len)).await?);
        if flag == 0 {
            return Ok(Some(message));
        }
        let inflated = tokio::task::spawn_blocking(move || inflate(message, limit)).await;
        inflated
            .map_err(|_| Status::internal("decompression failed; this is a bug in the server"))?
            .map(Some)
    }
}

fn inflate(mut message: Message, Limit(most, name): Limit) -> Result<Message, Status> {
    let mut bytes =
        Vec::with_capacity(message.bytes.len().saturating_mul(GZIP_RATIO).min(most) + 1);
    MultiGzDecoder::new(&message.bytes[..]).take(most as u64 + 1).read_to_end(&mut bytes).map_err(
        |error| Status::invalid_argument(format!("the message is not valid gzip: {error}")),
    )?;
    if bytes.len() > most {
        let cause = format!("the message expands past the limit of {most} bytes {name}");
        return Err(Reason::TooLarge.status(cause));
    }
    bytes.shrink_to_fit();
    message.bytes = bytes;
    Ok(message)
}
