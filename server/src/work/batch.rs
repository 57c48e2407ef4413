//! A request message with its positions sorted into lanes, still undecoded.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use perfectplay_games::Size;
use perfectplay_problem::{Limits, Method, Refusal};
use perfectplay_proto::Reason;
use perfectplay_proto::wire::{self, RawPosition, Request};
use tonic::Status;

use super::{ByLane, Lane, Workers};
use crate::memory::Message;

/// One position of a batch.
#[derive(Clone, Copy)]
pub(super) struct PlannedPosition {
    /// Where it starts in the message, which also gives the order of the request.
    pub(super) start: u32,
    len: u32,
    pub(super) effort: u32,
    /// The most bytes in its answer.
    pub(super) reply_bytes: u32,
}

pub(crate) struct PlannedBatch {
    workers: Arc<Workers>,
    message: Message,
    pub(super) method: Method,
    pub(super) entries: ByLane<Vec<PlannedPosition>>,
    /// The cases of rules files, whose lane shows only once they are tried.
    cases: Vec<PlannedPosition>,
    cases_taken: AtomicUsize,
    /// The bytes that are left for the messages of errors.
    pub(crate) error_room: AtomicUsize,
    pub(super) accepted: Instant,
    unstarted: AtomicUsize,
}

/// Measures a position and applies the limits, before anything is allocated for it.
#[inline]
pub(super) fn admit(
    raw: &RawPosition,
    limits: &Limits,
    method: Method,
) -> Result<Option<Size>, Refusal> {
    let size = raw.size()?;
    size.map_or_else(|| limits.admit_rules(), |size| size.admit(limits, method)).map(|()| size)
}

impl PlannedBatch {
    /// Measuring this many bytes could keep other callers' I/O waiting for a millisecond.
    const INLINE_BYTES: usize = 256 << 10;

    /// The most memory that the plan of a message can take.
    pub(crate) fn plan_bytes(message_len: usize, max_batch: usize) -> usize {
        // A position takes two bytes at least, and a list may be half empty.
        (message_len / 2).min(max_batch) * size_of::<PlannedPosition>() * 2
    }

    pub(crate) async fn plan(
        workers: &Arc<Workers>,
        message: Message,
    ) -> Result<Arc<Self>, Status> {
        let workers = Arc::clone(workers);
        if message.bytes.len() <= Self::INLINE_BYTES {
            return Self::new(workers, message);
        }
        let planned = tokio::task::spawn_blocking(move || Self::new(workers, message)).await;
        planned.map_err(|_| Status::internal("planning failed; this is a bug in the server"))?
    }

    fn new(workers: Arc<Workers>, mut message: Message) -> Result<Arc<Self>, Status> {
        let request = Request::survey(&message.bytes)?;
        let (method, positions, most) = (request.method, request.positions, workers.max_batch);
        if positions > most {
            let cause = format!(
                "the message holds {positions} positions, above the limit of {most} (--max-batch)"
            );
            return Err(Reason::TooLarge.status(cause));
        }
        let mut entries = ByLane::<Vec<PlannedPosition>>::default();
        let mut cases = Vec::new();
        for span in request.spans() {
            let (start, len) = (span.start as u32, span.len() as u32);
            let raw = RawPosition::new(&message.bytes[span])?;
            let (lane, effort, reply_bytes) = match admit(&raw, workers.solver.limits(), method) {
                Ok(None) => {
                    cases.push(PlannedPosition { start, len, effort: 0, reply_bytes: 0 });
                    continue;
                }
                Ok(Some(shape)) => {
                    let lane = if workers.solver.is_quick(shape, method) {
                        Lane::Quick
                    } else {
                        Lane::Slow
                    };
                    (lane, shape.effort(method), wire::result_len_bound(shape))
                }
                // A worker measures it again to word the refusal.
                Err(_) if len as usize > Self::INLINE_BYTES => {
                    (Lane::Slow, u64::MAX, wire::error_len_bound(false))
                }
                Err(_) => (Lane::Quick, 500 + u64::from(len), wire::error_len_bound(false)),
            };
            let effort = effort.try_into().unwrap_or(u32::MAX);
            entries[lane].push(PlannedPosition {
                start,
                len,
                effort,
                reply_bytes: reply_bytes as u32,
            });
        }
        let capacity: usize = entries.values().chain([&cases]).map(Vec::capacity).sum();
        message.shrink_plan_to(capacity * size_of::<PlannedPosition>());
        workers.pool.backlog.fetch_add(positions, Relaxed);
        Ok(Arc::new(Self {
            workers,
            message,
            method,
            entries,
            cases,
            cases_taken: AtomicUsize::new(0),
            error_room: AtomicUsize::new(usize::MAX),
            accepted: Instant::now(),
            unstarted: positions.into(),
        }))
    }

    pub(crate) fn len(&self, lane: Lane) -> usize {
        self.entries[lane].len()
    }

    pub(crate) fn case_count(&self) -> usize {
        self.cases.len()
    }

    /// A case that no runner has taken yet.
    pub(super) fn take_case(&self) -> Option<PlannedPosition> {
        let case = *self.cases.get(self.cases_taken.fetch_add(1, Relaxed))?;
        self.mark_started(1);
        Some(case)
    }

    pub(super) fn request(&self) -> &[u8] {
        &self.message.bytes
    }

    /// The most bytes in the results of the built-in games, if errors go without their messages.
    pub(crate) fn reply_bytes(&self) -> usize {
        self.entries.values().flatten().map(|entry| entry.reply_bytes as usize).sum()
    }

    #[inline]
    pub(super) fn position(&self, entry: &PlannedPosition) -> RawPosition<'_> {
        let bytes = &self.message.bytes[entry.start as usize..][..entry.len as usize];
        RawPosition::new(bytes).expect("planning has read these bytes")
    }

    pub(super) fn mark_started(&self, positions: usize) {
        self.unstarted.fetch_sub(positions, Relaxed);
        self.workers.pool.backlog.fetch_sub(positions, Relaxed);
    }
}

impl Drop for PlannedBatch {
    fn drop(&mut self) {
        self.workers.pool.backlog.fetch_sub(*self.unstarted.get_mut(), Relaxed);
    }
}
