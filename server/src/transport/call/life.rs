//! The life of one call: its admission, its work, and the checks that end it early.

use std::sync::Arc;
use std::time::Duration;

use http::{HeaderMap, HeaderValue, Response};
use perfectplay_solver::Cancel;
use tokio::sync::oneshot;
use tokio::time::{self, Instant};
use tonic::Status;
use tonic::body::Body;
use tracing::Instrument;

use super::deadline::Deadline;
use super::outbox::Outbox;
use super::slot::Slot;
use crate::memory::{Budget, ReplyMemory, RequestMemory};
use crate::state::State;
use crate::transport::connection::Connection;
use crate::work::{ByLane, Lane};

/// How often a call checks whether it is in others' way.
const WATCH_INTERVAL: Duration = Duration::from_millis(250);
/// How long a call waits for a slot, and how many may. A waiting call already holds its window.
const SLOT_WAIT: Duration = Duration::from_secs(1);
const SLOT_WAITERS: usize = 128;

pub(crate) fn shutting_down() -> Status {
    Status::unavailable("the server is shutting down; resend the unanswered positions")
}

pub(crate) struct Call {
    pub(crate) state: Arc<State>,
    pub(crate) cancel: Cancel,
    pub(crate) outbox: Outbox,
    pub(crate) request_memory: RequestMemory,
    pub(crate) reply_memory: ByLane<ReplyMemory>,
    slots: Arc<Budget>,
    connection: Arc<Connection>,
    deadline: Deadline,
}

/// A call that has its slot and has not started.
pub(crate) struct Admitted {
    call: Call,
    slot: Slot,
    released: oneshot::Receiver<()>,
}

impl Call {
    pub(crate) async fn admit(
        state: &Arc<State>,
        slots: &Arc<Budget>,
        connection: Arc<Connection>,
        headers: &HeaderMap,
    ) -> Result<Admitted, Status> {
        let deadline = Deadline::of(headers);
        let full = || {
            let most = state.config.max_streams;
            Status::resource_exhausted(format!(
                "the server is at its limit of {most} calls (--max-streams)"
            ))
        };
        let in_use = connection.begin_call();
        let lease = match slots.try_lease(1) {
            Some(lease) => lease,
            None if slots.waiting() >= SLOT_WAITERS => return Err(full()),
            None => tokio::select! {
                lease = slots.lease(1) => lease,
                status = deadline.almost_passed() => return Err(status),
                () = time::sleep(SLOT_WAIT) => return Err(full()),
            },
        };
        let (release, released) = oneshot::channel();
        let call = Self {
            state: Arc::clone(state),
            cancel: Cancel::default(),
            outbox: Outbox::default(),
            request_memory: RequestMemory::new(&state.request_bytes, state.config.workers),
            reply_memory: ByLane::new(|lane| ReplyMemory::new(&state.reply_bytes[lane])),
            slots: Arc::clone(slots),
            connection,
            deadline,
        };
        Ok(Admitted {
            call,
            slot: Slot { _lease: lease, _connection: in_use, _released: release },
            released,
        })
    }

    /// Resolves with the reason to end the call before its work is done.
    async fn interruption(&self) -> Status {
        let stalled = async {
            loop {
                time::sleep(WATCH_INTERVAL).await;
                if let Some(fault) = self.stall() {
                    let timeout = self.state.config.stall_timeout;
                    let cause = format!(
                        "the call {fault} for {timeout:?} while others waited (--stall-timeout)"
                    );
                    return Status::resource_exhausted(cause);
                }
            }
        };
        tokio::select! {
            status = self.deadline.passed() => status,
            () = self.state.stopping.cancelled() => shutting_down(),
            status = stalled => status,
        }
    }

    /// How the caller is in others' way, if it is. Being slow harms nobody until someone waits.
    fn stall(&self) -> Option<&'static str> {
        let (state, timeout) = (&self.state, self.state.config.stall_timeout);
        let wants_slot = self.slots.waiting() > 0;
        let wants_replies = Lane::ALL.iter().any(|&lane| state.reply_bytes[lane].waiting() > 0);
        if (wants_slot || wants_replies) && self.outbox.is_stuck_for(timeout) {
            Some("left a reply unread")
        } else if state.request_bytes.waiting() > 0 && self.request_memory.is_heavy_for(timeout) {
            Some("held more than its share of request memory")
        } else if wants_slot
            && self.request_memory.is_idle_for(timeout)
            && self.outbox.has_no_news_for(timeout)
        {
            Some("was idle")
        } else {
            None
        }
    }

    async fn supervise(
        &self,
        work: impl Future<Output = Result<(), Status>>,
        mut released: oneshot::Receiver<()>,
    ) -> Status {
        let ended = tokio::select! {
            biased;
            // A cancel looks like a clean end of the requests; only the reply side shows it.
            _ = &mut released => Err(None),
            () = self.outbox.abandoned() => Err(Some(Status::cancelled("the caller left"))),
            status = self.interruption() => Err(Some(status)),
            result = work => Ok(result.err().unwrap_or_else(|| Status::ok(""))),
        };
        self.cancel.cancel();
        let status = match ended {
            Err(None) => return Status::cancelled("the caller left"),
            Err(Some(status)) => status,
            Ok(status) => {
                self.outbox.finish(status.clone());
                tokio::select! {
                    _ = &mut released => return status,
                    interruption = self.interruption() => interruption,
                }
            }
        };
        self.outbox.abort(status.clone());
        // A caller who does not even read the ending keeps its memory and slot only while nobody
        // needs them.
        while time::timeout(SLOT_WAIT / 4, &mut released).await.is_err() {
            if self.stall().is_some() {
                self.outbox.discard();
                if self.slots.waiting() > 0 {
                    self.connection.close();
                }
            }
        }
        status
    }
}

impl Admitted {
    /// Starts `work` and returns the response at once; its body carries the replies and the status.
    pub(crate) fn start<F>(
        self,
        method: &'static str,
        work: impl FnOnce(Arc<Call>) -> F,
    ) -> Response<Body>
    where
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        let call = Arc::new(self.call);
        let mut response = Response::new(Body::new(call.outbox.body(self.slot)));
        response.headers_mut().insert("content-type", HeaderValue::from_static("application/grpc"));
        let (work, started) = (work(Arc::clone(&call)), Instant::now());
        let task = async move {
            let status = call.supervise(work, self.released).await;
            call.state.workers.metrics.report_call(method, &status, started.elapsed());
        };
        tokio::spawn(task.in_current_span());
        response
    }
}
