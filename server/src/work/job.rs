//! What a worker does with a few positions: decode, solve, encode.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use perfectplay_proto::wire::{self, RawPosition};
use perfectplay_solver::{
    Answer, Cancel, Cancelled, Limits, Method, Position, Refusal, RefusalCode, Shape, SolveError,
};

use super::{Lane, PlannedBatch};
use crate::memory::Lease;
use crate::observe::OutcomeCounts;
use crate::state::State;

/// Positions of one lane of one call: a couple of milliseconds of work, or one long solve.
pub(crate) struct Job {
    pub(super) lane: Lane,
    pub(super) parts: Vec<(Arc<PlannedBatch>, Range<usize>)>,
    /// The most bytes in the answers, errors aside.
    pub(super) reply_bytes: usize,
    /// Covers the reply, unless the call holds a lease for all its replies.
    pub(crate) lease: Option<Lease>,
    /// The bytes that are left for the messages of errors, if they are rationed.
    pub(crate) error_room: Option<Arc<AtomicUsize>>,
}

/// A finished job.
pub(crate) struct Solved {
    /// The results, as a reply message.
    pub(crate) reply: Vec<u8>,
    pub(crate) job: Job,
}

/// Measures a position and applies the limits, before anything is allocated for it.
#[inline]
pub(crate) fn admit(raw: &RawPosition, limits: &Limits, method: Method) -> Result<Shape, Refusal> {
    let shape = raw.shape()?;
    shape.admit(limits, method).map(|()| shape)
}

/// Runs `solve` so that a panic costs one position.
#[inline]
pub(crate) fn guarded<T>(
    solve: impl FnOnce() -> Result<T, SolveError>,
) -> Result<Result<T, Refusal>, Cancelled> {
    match panic::catch_unwind(AssertUnwindSafe(solve)) {
        Ok(Ok(value)) => Ok(Ok(value)),
        Ok(Err(SolveError::Refused(refusal))) => Ok(Err(refusal)),
        Ok(Err(SolveError::Cancelled(cancelled))) => Err(cancelled),
        Err(_) => {
            tracing::error!("the solver panicked");
            Ok(Err(Refusal::new(
                RefusalCode::Internal,
                "the solver failed on this position; this is a bug",
            )))
        }
    }
}

impl Job {
    pub(crate) fn len(&self) -> usize {
        self.parts.iter().map(|(_, range)| range.len()).sum()
    }

    /// The most bytes in the reply, if every position were refused at length.
    pub(crate) fn worst_reply_bytes(&self) -> usize {
        self.reply_bytes + self.len() * wire::error_len_bound(true)
    }

    /// When the job's oldest position arrived.
    pub(super) fn accepted(&self) -> Instant {
        self.parts.first().map_or_else(Instant::now, |(batch, _)| batch.accepted)
    }

    /// Each position's rank in its request.
    pub(crate) fn ranks(&self) -> impl Iterator<Item = u32> {
        self.parts
            .iter()
            .flat_map(|(batch, range)| &batch.entries[self.lane][range.clone()])
            .map(|entry| entry.start)
    }

    pub(super) fn run(self, state: &State, cancel: &Cancel) -> Result<Solved, Cancelled> {
        let _permit = state.solver.cores().acquire();
        self.run_with(state, |position, method| state.solver.solve(position, method, cancel))
    }

    fn run_with(
        self,
        state: &State,
        solve: impl Fn(Position, Method) -> Result<Answer, SolveError>,
    ) -> Result<Solved, Cancelled> {
        let (mut reply, mut counts) =
            (Vec::with_capacity(self.reply_bytes), OutcomeCounts::default());
        for (batch, range) in &self.parts {
            batch.mark_started(range.len());
            for entry in &batch.entries[self.lane][range.clone()] {
                let raw = batch.position(entry);
                let outcome = guarded(|| {
                    let shape = admit(&raw, state.solver.limits(), batch.method)?;
                    solve(raw.decode(shape)?, batch.method)
                })?;
                counts.count(raw.game(), &outcome);
                wire::write_result(
                    &mut reply,
                    raw.id,
                    &outcome.map_err(|refusal| self.ration(refusal)),
                );
            }
        }
        state.metrics.record_job(self.lane, &counts, self.accepted().elapsed());
        Ok(Solved { reply, job: self })
    }

    fn ration(&self, refusal: Refusal) -> Refusal {
        let take = |room: usize| room.checked_sub(wire::error_len_bound(true));
        match &self.error_room {
            Some(room) if room.try_update(Relaxed, Relaxed, take).is_err() => {
                Refusal::new(refusal.code(), "")
            }
            _ => refusal,
        }
    }
}

#[cfg(test)]
mod tests {
    use perfectplay_solver::DoubleMove;

    use super::*;
    use crate::Config;
    use crate::transport::Message;
    use crate::work::Cursor;

    #[tokio::test]
    async fn a_panic_costs_one_position() {
        let state = Arc::new(State::new(Config::default()));
        let mut request = Vec::new();
        for stones in 1..=3 {
            wire::write_position(
                &mut request,
                stones.into(),
                &DoubleMove::new(stones, vec![]).unwrap().into(),
            );
        }
        let batch =
            PlannedBatch::plan(&state, Message::for_test(&state, request).await).await.unwrap();
        let job = Cursor::over(Lane::Quick, batch).cut(usize::MAX).unwrap();
        let faulty = |position: Position, method| {
            assert_ne!(position, DoubleMove::new(2, vec![]).unwrap().into(), "a planted bug");
            state.solver.solve(position, method, &Cancel::default())
        };
        let mut results = Vec::new();
        let reply = job.run_with(&state, faulty).unwrap().reply;
        wire::read_results(&reply, |id, outcome| {
            results.push((id, outcome.map(|a| a.to_string()).map_err(|r| r.code())))
        })
        .unwrap();
        assert_eq!(
            results,
            [(1, Ok("4 0".into())), (2, Err(RefusalCode::Internal)), (3, Ok("8 8".into()))]
        );
    }
}
