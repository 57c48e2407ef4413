//! The life of one call: its admission, its work, and its ending.

use std::panic::AssertUnwindSafe;
use std::pin::pin;
use std::sync::Arc;

use bytes::Bytes;
use futures_util::FutureExt;
use h2::SendStream;
use http::HeaderMap;
use perfectplay_proto::Reason;
use perfectplay_solver::Cancel;
use tokio::time::{sleep, timeout};
use tonic::Status;

use super::deadline::Deadline;
use super::outbox::Outbox;
use super::stall::WATCH_INTERVAL;
use super::{Received, Slot, Slots};
use crate::memory::{Caller, Owner, ReplyMemory, RequestMemory};
use crate::state::State;
use crate::transport::connection::Connection;
use crate::work::ByLane;

/// Clients of the first release know an orderly ending by the words "shutting down".
pub(crate) fn shutting_down() -> Status {
    Reason::ShuttingDown.status("the server is shutting down; resend the unanswered positions")
}

pub(crate) fn caller_left() -> Status {
    Status::cancelled("the caller left")
}

pub(crate) struct Call {
    pub(crate) state: Arc<State>,
    pub(crate) cancel: Cancel,
    pub(crate) outbox: Outbox,
    pub(crate) request_memory: RequestMemory,
    pub(crate) reply_memory: ByLane<ReplyMemory>,
    pub(super) owner: Owner,
    pub(super) slots: Slots,
    pub(super) received: Arc<Received>,
    pub(super) connection: Arc<Connection>,
    deadline: Deadline,
}

impl Call {
    pub(crate) async fn admit(
        state: &Arc<State>,
        slots: Slots,
        caller: Caller,
        connection: &Arc<Connection>,
        received: &Arc<Received>,
        headers: &HeaderMap,
    ) -> Result<(Self, Slot), Status> {
        let deadline = Deadline::of(headers);
        let (owner, slot) = tokio::select! {
            biased;
            taken = slots.take(state, caller) => taken?,
            status = deadline.almost_passed() => return Err(status),
        };
        let call = Self {
            state: Arc::clone(state),
            cancel: Cancel::default(),
            outbox: Outbox::default(),
            request_memory: RequestMemory::new(owner, &state.request_bytes, state.config.workers),
            reply_memory: ByLane::new(|lane| ReplyMemory::new(owner, &state.reply_bytes[lane])),
            owner,
            slots,
            received: Arc::clone(received),
            connection: Arc::clone(connection),
            deadline,
        };
        Ok((call, slot))
    }

    /// Runs `work`, sends its replies and its status, and returns that status.
    pub(crate) async fn run(
        &self,
        slot: Slot,
        mut replies: SendStream<Bytes>,
        work: impl Future<Output = Result<(), Status>>,
    ) -> Status {
        let (slot, mut is_released) = slot.share();
        let (status, is_delivered) = {
            let mut delivery = pin!(async {
                self.outbox.deliver(&mut replies, slot).await;
                self.cancel.cancel();
                let _ = (&mut is_released).await;
            });
            match self.work_until_ended(work, &mut delivery).await {
                Ok(status) => return status,
                Err(interruption) => {
                    self.cancel.cancel();
                    self.outbox.abort(interruption.clone());
                    (interruption, self.deliver_ending(delivery).await)
                }
            }
        };
        if !is_delivered {
            replies.send_reset(h2::Reason::ENHANCE_YOUR_CALM);
            // A frame that is half written stays, until the peer reads its socket again.
            if timeout(WATCH_INTERVAL, is_released).await.is_err() {
                self.connection.closing.cancel();
            }
        }
        status
    }

    /// The status that was delivered, or else the reason to end the call before that.
    async fn work_until_ended(
        &self,
        work: impl Future<Output = Result<(), Status>>,
        mut delivery: impl Future<Output = ()> + Unpin,
    ) -> Result<Status, Status> {
        let status = tokio::select! {
            biased;
            () = &mut delivery => return Ok(caller_left()),
            interruption = self.interruption() => return Err(interruption),
            status = status_of(work) => status,
        };
        self.cancel.cancel();
        self.outbox.finish(status.clone());
        tokio::select! {
            biased;
            () = delivery => Ok(status),
            interruption = self.interruption() => Err(interruption),
        }
    }

    /// A caller who does not even read the ending keeps its memory and its slot only while nobody
    /// needs them. Returns false if the slot must be taken from it.
    async fn deliver_ending(&self, mut delivery: impl Future<Output = ()> + Unpin) -> bool {
        while timeout(WATCH_INTERVAL, &mut delivery).await.is_err() {
            if self.reason_to_give_way().is_some() {
                self.outbox.discard();
                if self.slots.of(&self.state).is_wanted_from(self.owner) {
                    return false;
                }
            }
        }
        true
    }

    /// Resolves with the reason to end the call before its work is done.
    async fn interruption(&self) -> Status {
        let in_the_way = async {
            loop {
                sleep(WATCH_INTERVAL).await;
                if let Some(status) = self.reason_to_give_way() {
                    return status;
                }
            }
        };
        tokio::select! {
            status = self.deadline.passed() => status,
            () = self.state.stopping.cancelled() => shutting_down(),
            status = in_the_way => status,
        }
    }
}

async fn status_of(work: impl Future<Output = Result<(), Status>>) -> Status {
    match AssertUnwindSafe(work).catch_unwind().await {
        Ok(Ok(())) => Status::ok(""),
        Ok(Err(status)) => status,
        Err(_) => Status::internal("the call failed; this is a bug in the server"),
    }
}

#[cfg(test)]
mod tests {
    use http::{Request, Response};

    use super::*;
    use crate::Config;

    #[tokio::test]
    async fn a_panic_ends_its_call_as_internal_and_frees_its_slot() {
        let (near, far) = tokio::io::duplex(1 << 16);
        let (mut client, traffic) = h2::client::handshake(near).await.unwrap();
        tokio::spawn(traffic);
        let request = Request::post("http://test/").body(()).unwrap();
        let (response, _open) = client.send_request(request, false).unwrap();
        let mut server = h2::server::handshake(far).await.unwrap();
        let (mut request, mut respond) = server.accept().await.unwrap().unwrap();
        tokio::spawn(async move { server.accept().await });

        let state = Arc::new(State::new(Config::default()));
        let connection = Connection::new(&state, None, false);
        let received = Received::new(request.body_mut(), connection.window.open_call());
        let (caller, headers) = (Caller::ThisProcess, request.headers());
        let admitted = Call::admit(&state, Slots::Calls, caller, &connection, &received, headers);
        let (call, slot) = admitted.await.unwrap();
        let replies = respond.send_response(Response::new(()), false).unwrap();
        call.run(slot, replies, async { panic!("a planted bug") }).await;

        let trailers = response.await.unwrap().body_mut().trailers().await.unwrap().unwrap();
        assert_eq!(Status::from_header_map(&trailers).unwrap().code(), tonic::Code::Internal);
        assert_eq!(state.call_slots.in_use(), 0);
    }
}
