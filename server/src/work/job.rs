//! What a worker does with a few positions: decode, solve, encode.

use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt};
use perfectplay_problem::{Answer, Method, Position, SolveError};
use perfectplay_proto::wire;
use perfectplay_search::{Cancel, Cancelled};
use tonic::Status;

use super::batch::admit;
use super::panics::catching_panics;
use super::{Answers, Lane, PlannedBatch, Workers};

/// Positions of one lane of one call: a couple of milliseconds of work, or one long solve.
pub(crate) struct Job {
    pub(super) lane: Lane,
    pub(super) parts: Vec<(Arc<PlannedBatch>, Range<usize>)>,
    /// The most bytes in the answers, errors aside.
    pub(super) reply_bytes: usize,
}

/// Runs `jobs` on the pool and hands each to `deliver` as it finishes. Whatever comes with a job,
/// such as the room for its reply, stays with it until its worker is done.
pub(crate) async fn run_jobs<T: Send + 'static>(
    workers: &Arc<Workers>,
    cancel: &Cancel,
    jobs: BoxStream<'_, (Job, T)>,
    mut deliver: impl FnMut(Answers, T),
) -> Result<(), Status> {
    let run = |(job, held): (Job, T)| async move {
        let (lane, accepted) = (job.lane, job.accepted());
        let (shared, cancel) = (Arc::clone(workers), cancel.clone());
        match workers.pool.run(lane, accepted, move || (job.run(&shared, &cancel), held)).await? {
            (Ok(answers), held) => Ok((answers, held)),
            (Err(cancelled), _) => Err(Status::cancelled(cancelled.to_string())),
        }
    };
    // One more than the workers, so that a worker who finishes finds its next job waiting.
    let mut finished = jobs.map(run).buffer_unordered(workers.in_each_lane + 1).boxed();
    while let Some((answers, held)) = finished.try_next().await? {
        deliver(answers, held);
    }
    Ok(())
}

impl Job {
    /// The most bytes in the reply, if every position were refused at length.
    pub(crate) fn worst_reply_bytes(&self) -> usize {
        let positions: usize = self.parts.iter().map(|(_, range)| range.len()).sum();
        self.reply_bytes + positions * wire::error_len_bound(true)
    }

    /// When the job's oldest position arrived.
    fn accepted(&self) -> Instant {
        self.parts.first().map_or_else(Instant::now, |(batch, _)| batch.accepted)
    }

    fn run(self, workers: &Workers, cancel: &Cancel) -> Result<Answers, Cancelled> {
        let _permit = workers.solver.cores().acquire();
        self.run_with(workers, |position, method| workers.solver.solve(position, method, cancel))
    }

    fn run_with(
        self,
        workers: &Workers,
        solve: impl Fn(Position, Method) -> Result<Answer, SolveError>,
    ) -> Result<Answers, Cancelled> {
        let mut answers = Answers::default();
        answers.reply.reserve_exact(self.reply_bytes);
        for (batch, range) in &self.parts {
            batch.mark_started(range.len());
            for entry in &batch.entries[self.lane][range.clone()] {
                let raw = batch.position(entry);
                let outcome = catching_panics(|| {
                    let shape = admit(&raw, workers.solver.limits(), batch.method)?
                        .expect("cases have jobs of their own");
                    solve(raw.decode(shape)?, batch.method)
                })?;
                answers.push(batch, (entry, &raw), outcome.map_err(wire::within_error_bound));
            }
        }
        workers.metrics.record_job(self.lane.into(), &answers.counts, self.accepted().elapsed());
        Ok(answers)
    }
}

#[cfg(test)]
mod tests {
    use perfectplay_problem::{Limits, RefusalCode};

    use super::*;
    use crate::Config;
    use crate::memory::{Budget, Caller, Owner, RequestMemory};
    use crate::work::Cursor;

    #[tokio::test]
    async fn a_panic_fails_only_its_own_position() {
        let workers = Arc::new(Workers::new(&Config::default()));
        let reader = perfectplay_games::reader(
            &b"1 0\n2 0\n3 0\n"[..],
            None,
            Limits::default(),
            Method::Direct,
        );
        let positions: Vec<Position> = reader.map(|item| item.unwrap().1).collect();
        let mut request = Vec::new();
        for (id, position) in (1..).zip(&positions) {
            wire::write_position(&mut request, id, position, &mut Default::default());
        }
        let memory = RequestMemory::new(Owner::new(Caller::ThisProcess), &Budget::new(0), 1);
        let mut message = memory.reserve(request.len()).await;
        message.bytes = request.into();
        let batch = PlannedBatch::plan(&workers, message).await.unwrap();
        let job = Cursor::over(Lane::Quick, batch).cut(usize::MAX).unwrap();
        let faulty = |position: Position, method| {
            assert_ne!(position, positions[1], "a planted bug");
            workers.solver.solve(position, method, &Cancel::default())
        };
        let mut results = Vec::new();
        let reply = job.run_with(&workers, faulty).unwrap().reply;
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
