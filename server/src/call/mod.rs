//! One call that has a slot: what the layers and the service share about it.

mod deadline;
mod outbox;
mod progress;
mod stall;

use std::sync::{Arc, OnceLock};

use bytes::Bytes;
use parking_lot::Mutex;
use perfectplay_proto::service::solver_service_server::SERVICE_NAME;
use perfectplay_proto::{Encoded, Reason};
use perfectplay_search::Cancel;
use tokio_util::sync::CancellationToken;
use tonic::Status;

use self::outbox::Outbox;
use crate::connection::Connection;
use crate::memory::{Grant, Message, ReplyMemory, RequestMemory};
use crate::state::State;
use crate::work::ByLane;

pub(crate) use self::deadline::Deadline;
pub(crate) use self::progress::TransferProgress;

/// Messages of up to this size share tonic's buffers. A larger one gets a buffer of its own.
pub(crate) const SMALL_MESSAGE_BYTES: usize = 8 << 10;

/// The method of a call, as policies and metrics tell them apart.
#[derive(Clone, Copy, PartialEq, Eq, strum::IntoStaticStr)]
pub(crate) enum Rpc {
    Solve,
    SolveStream,
    Analyze,
    GetStatus,
    Health,
    Reflection,
    Unknown,
}

impl Rpc {
    pub(crate) fn of<B>(request: &http::Request<B>) -> Self {
        match request.uri().path().trim_start_matches('/').split_once('/') {
            Some((SERVICE_NAME, "Solve")) => Self::Solve,
            Some((SERVICE_NAME, "SolveStream")) => Self::SolveStream,
            Some((SERVICE_NAME, "Analyze")) => Self::Analyze,
            Some((SERVICE_NAME, "GetStatus")) => Self::GetStatus,
            Some(("grpc.health.v1.Health", "Check" | "Watch")) => Self::Health,
            Some((_, "ServerReflectionInfo")) => Self::Reflection,
            _ => Self::Unknown,
        }
    }
}

/// Clients of the first release know an orderly ending by the words "shutting down".
pub(crate) fn shutting_down() -> Status {
    Reason::ShuttingDown.status("the server is shutting down; resend the unanswered positions")
}

pub(crate) fn caller_left() -> Status {
    Status::cancelled("the caller left")
}

pub(crate) fn server_bug() -> Status {
    Status::internal("the call failed; this is a bug in the server")
}

/// How far the request has come.
#[derive(Clone, Copy, Default)]
pub(crate) struct Upload {
    pub(crate) has_begun: bool,
    /// It is there while the call waits for bytes that the caller owes it.
    pub(crate) owed: Option<TransferProgress>,
}

pub(crate) struct Call {
    pub(crate) state: Arc<State>,
    pub(crate) connection: Arc<Connection>,
    pub(crate) rpc: Rpc,
    pub(crate) deadline: Deadline,
    pub(crate) request_memory: RequestMemory,
    pub(crate) reply_memory: ByLane<ReplyMemory>,
    pub(crate) upload: Mutex<Upload>,
    /// The memory of the message that is passing through tonic.
    pub(crate) unclaimed: Mutex<Option<Message>>,
    /// Why the request cannot be read.
    pub(crate) fault: OnceLock<Status>,
    pub(crate) outbox: Outbox,
    /// The call has its status. `cancel` tells the solver the same.
    pub(crate) ended: CancellationToken,
    pub(crate) cancel: Cancel,
    slot: Grant,
}

impl Call {
    pub(crate) fn new(
        state: Arc<State>,
        connection: Arc<Connection>,
        rpc: Rpc,
        deadline: Deadline,
        slot: Grant,
    ) -> Arc<Self> {
        let owner = slot.owner();
        Arc::new(Self {
            request_memory: RequestMemory::new(owner, &state.request_bytes, state.config.workers),
            reply_memory: ByLane::from_fn(|lane| ReplyMemory::new(owner, &state.reply_bytes[lane])),
            upload: Mutex::default(),
            unclaimed: Mutex::default(),
            fault: OnceLock::new(),
            outbox: Outbox::default(),
            ended: CancellationToken::new(),
            cancel: Cancel::default(),
            state,
            connection,
            rpc,
            deadline,
            slot,
        })
    }

    /// Joins a message that tonic has read to its memory. Nothing if the caller did not send it.
    pub(crate) fn claim(&self, Encoded(bytes): Encoded) -> Option<Message> {
        let mut message = self.unclaimed.lock().take()?;
        let is_small = bytes.len() <= SMALL_MESSAGE_BYTES;
        message.bytes = if is_small { Bytes::copy_from_slice(&bytes) } else { bytes };
        Some(message)
    }
}
