//! A request message with its positions sorted by their demand, still undecoded.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use enum_map::EnumMap;
use perfectplay_games::Size;
use perfectplay_problem::{Case, Limits, Method, Refusal, SolveError};
use perfectplay_proto::Reason;
use perfectplay_proto::wire::{self, CaseDecoder, RawPosition, RawRequest};
use perfectplay_search::{Allowance, Fuel, Shelved};
use tonic::Status;

use super::{Demand, Lane, Workers};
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
    pub(super) entries: EnumMap<Demand, Vec<PlannedPosition>>,
    number: u64,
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
        let request = RawRequest::survey(&message.bytes)?;
        let (method, positions, most) = (request.method, request.positions, workers.max_batch);
        if positions > most {
            let cause = format!(
                "the message holds {positions} positions, above the limit of {most} (--max-batch)"
            );
            return Err(Reason::TooLarge.status(cause));
        }
        let mut entries = EnumMap::<Demand, Vec<PlannedPosition>>::default();
        for span in request.spans() {
            let (start, len) = (span.start as u32, span.len() as u32);
            let raw = RawPosition::new(&message.bytes[span])?;
            let (lane, effort, reply_bytes) = match admit(&raw, workers.solver.limits(), method) {
                Ok(None) => {
                    entries[Demand::Unknown].push(PlannedPosition {
                        start,
                        len,
                        effort: 0,
                        reply_bytes: 0,
                    });
                    continue;
                }
                Ok(Some(size)) => {
                    let lane = if workers.solver.is_quick(size, method) {
                        Lane::Quick
                    } else {
                        Lane::Slow
                    };
                    (lane, size.effort(method), wire::result_len_bound(size))
                }
                // A worker measures it again to word the refusal.
                Err(_) if len as usize > Self::INLINE_BYTES => {
                    (Lane::Slow, u64::MAX, wire::error_len_bound(false))
                }
                Err(_) => (Lane::Quick, 500 + u64::from(len), wire::error_len_bound(false)),
            };
            let effort = effort.try_into().unwrap_or(u32::MAX);
            entries[Demand::Known(lane)].push(PlannedPosition {
                start,
                len,
                effort,
                reply_bytes: reply_bytes as u32,
            });
        }
        let capacity: usize = entries.values().map(Vec::capacity).sum();
        message.shrink_plan_to(capacity * size_of::<PlannedPosition>());
        workers.pool.backlog.fetch_add(positions, Relaxed);
        Ok(Arc::new(Self {
            number: workers.batches_planned.fetch_add(1, Relaxed),
            workers,
            message,
            method,
            entries,

            error_room: AtomicUsize::new(usize::MAX),
            accepted: Instant::now(),
            unstarted: positions.into(),
        }))
    }

    pub(crate) fn len(&self, demand: Demand) -> usize {
        self.entries[demand].len()
    }

    /// Decodes a case. `decoder` saves a look-up for the next case, but is not evicted while it is held.
    pub(super) fn case(
        &self,
        entry: &PlannedPosition,
        decoder: &mut Option<Arc<Shelved<CaseDecoder>>>,
        allowance: &Arc<Allowance>,
    ) -> Result<Case, SolveError> {
        let request = &self.message.bytes;
        let decoder = match decoder {
            Some(decoder) => decoder,
            None => decoder.insert(
                self.workers
                    .decoders
                    .get_or(self.number, || CaseDecoder::new(request, allowance))?,
            ),
        };
        decoder.case(request, self.position(entry), &Fuel::new(allowance))
    }

    /// The same for a case that runs by itself. If it `is_alone` it decodes all its values afresh, so
    /// that they count as its own, and it never waits for memory that it holds.
    pub(super) fn single_case(
        &self,
        entry: &PlannedPosition,
        is_alone: bool,
        allowance: &Arc<Allowance>,
    ) -> Result<Case, SolveError> {
        if !is_alone {
            return self.case(entry, &mut None, allowance);
        }
        let request = &self.message.bytes;
        CaseDecoder::new(request, allowance)?.case(
            request,
            self.position(entry),
            &Fuel::new(allowance),
        )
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
        self.workers.decoders.remove(&self.number);
    }
}
