//! What a worker does with a few positions: decode, solve, encode.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use perfectplay_games::rules::CaseWorker;
use perfectplay_problem::{Answer, Case, Method, Position, SolveError};
use perfectplay_proto::wire;
use perfectplay_search::{Cancel, Reservation, Stop};
use tokio::sync::Semaphore;
use tonic::Status;

use super::attempts::{TrialWorker, in_turns};
use super::batch::admit;
use super::panics::catching_panics;
use super::{Answers, Demand, Lane, PlannedBatch, Workers};
use crate::memory::SMALL_REPLY_BYTES;

/// A job is about this much work, so that callers take short turns; or one long position.
pub(super) const JOB_TIME: Duration = Duration::from_millis(2);
/// The memory of a shorter answer of a rules file is not counted until it is sent.
const LONG_ANSWER_BYTES: usize = 4 << 10;

/// Some entries of one batch.
pub(super) type Part = (Arc<PlannedBatch>, Range<usize>);

/// Positions of one call, which all have the same demand.
pub(super) struct Job {
    pub(super) demand: Demand,
    pub(super) lane: Lane,
    pub(super) parts: VecDeque<Part>,
    /// The most bytes in the answers of built-in games.
    pub(super) reply_bytes: usize,
    /// The same, if every position were refused at length.
    pub(super) worst_reply_bytes: usize,
}

/// The positions that a job has not got to, and what it has learnt of the time that a case takes.
#[derive(Default)]
pub(super) struct Rest {
    pub(super) parts: VecDeque<Part>,
    pub(super) case_time: Option<Duration>,
}

impl Job {
    /// `held` stays with the job until its worker is done, also if the caller leaves.
    pub(super) async fn run<T: Send + 'static>(
        self,
        workers: &Arc<Workers>,
        (cancel, own_thread): (&Cancel, &Semaphore),
        held: T,
    ) -> Result<(Answers, Rest, T), Status> {
        let (lane, accepted) = (self.lane, self.parts[0].0.accepted);
        let (answers, rest, held) = if (self.demand, lane) == (Demand::Unknown, Lane::Slow) {
            let (answers, rest) = self.finish_case(workers, own_thread).await;
            (answers, rest, held)
        } else {
            let (shared, cancel) = (Arc::clone(workers), cancel.clone());
            let work = move || {
                let _core = shared.solver.cores().acquire();
                let solve = |position, method| shared.solver.solve(position, method, &cancel);
                let (answers, rest) = match self.demand {
                    Demand::Known(_) => (self.solve(&shared, solve)?, Rest::default()),
                    Demand::Unknown => self.try_cases(&shared),
                };
                Ok::<_, Stop>((answers, rest, held))
            };
            workers
                .pool
                .run(lane, accepted, work)
                .await?
                .map_err(|stop| Status::cancelled(stop.to_string()))?
        };
        if !answers.ranks.is_empty() {
            workers.metrics.record_job(lane.into(), &answers.counts, accepted.elapsed());
        }
        Ok((answers, rest, held))
    }

    fn solve(
        self,
        workers: &Workers,
        solve: impl Fn(Position, Method) -> Result<Answer, SolveError>,
    ) -> Result<Answers, Stop> {
        let mut answers = Answers::default();
        answers.reply.reserve_exact(self.reply_bytes);
        for (batch, range) in &self.parts {
            batch.mark_started(range.len());
            for entry in &batch.entries[self.demand][range.clone()] {
                let raw = batch.position(entry);
                let outcome = catching_panics(|| {
                    let size = admit(&raw, workers.solver.limits(), batch.method)?;
                    solve(raw.decode(size.expect("its demand is known"))?, batch.method)
                })?;
                answers.push(batch, (entry, &raw), outcome.map_err(wire::within_error_bound));
            }
        }
        Ok(answers)
    }

    /// Gives each case its trial, until one needs more or the job's time is up.
    fn try_cases(mut self, workers: &Arc<Workers>) -> (Answers, Rest) {
        let (started, mut trials, mut answers) =
            (Instant::now(), TrialWorker::new(workers), Answers::default());
        let (mut decoder, mut case_time) = (None, None);
        // Even with the longest answer after them, the results so far fit one reply.
        while let Some((batch, range)) = self.parts.front_mut()
            && answers.reply.len() < SMALL_REPLY_BYTES / 2
        {
            let entry = &batch.entries[Demand::Unknown][range.start];
            let outcome = trials.run(|worker| {
                let case = batch.case(entry, &mut decoder, worker.allowance())?;
                answer(worker, &case, batch.method)
            });
            let Some(outcome) = outcome else {
                return (answers, Rest { parts: self.parts, case_time: Some(JOB_TIME) });
            };
            answers.push_case(batch, entry, outcome);
            range.start += 1;
            batch.mark_started(1);
            if range.start == range.end {
                (_, decoder) = (self.parts.pop_front(), None);
            }
            let took = started.elapsed();
            case_time = Some(took.min(JOB_TIME * 3 / 4) / answers.ranks.len() as u32);
            if took > JOB_TIME {
                break;
            }
        }
        (answers, Rest { parts: self.parts, case_time })
    }

    /// Works on its one case in turns.
    async fn finish_case(self, workers: &Arc<Workers>, own_thread: &Semaphore) -> (Answers, Rest) {
        let (batch, range) = &self.parts[0];
        let (entry, shared) = (batch.entries[Demand::Unknown][range.start], Arc::clone(batch));
        batch.mark_started(1);
        let (outcome, took) = in_turns(workers, own_thread, move |worker, is_alone| {
            let case = shared.single_case(&entry, is_alone, worker.allowance())?;
            answer(worker, &case, shared.method)
        })
        .await;
        let mut answers = Answers::default();
        answers.push_case(batch, &entry, outcome);
        (answers, Rest { parts: VecDeque::new(), case_time: Some(took) })
    }
}

/// The answer, with memory for it and its encoded copy if it is long.
#[inline]
fn answer(
    worker: &mut CaseWorker,
    case: &Case,
    method: Method,
) -> Result<(Answer, Option<Reservation>), SolveError> {
    let answer = worker.answer(case, method)?;
    let bytes = answer.rules_bytes().unwrap_or(0);
    let memory = (bytes > LONG_ANSWER_BYTES).then(|| worker.allowance().reserve(2 * bytes));
    Ok((answer, memory.transpose()?))
}

#[cfg(test)]
mod tests {
    use perfectplay_problem::{Limits, RefusalCode};

    use super::*;
    use crate::Config;
    use crate::memory::{Caller, Owner, Quota, RequestMemory};
    use crate::work::cursor::Cursor;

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
        let memory = RequestMemory::new(Owner::new(Caller::ThisProcess), &Quota::new(0), 1);
        let mut message = memory.reserve(request.len()).await;
        message.bytes = request.into();
        let batch = PlannedBatch::plan(&workers, message).await.unwrap();
        let mut cursor = Cursor::new(Demand::Known(Lane::Quick));
        cursor.push(batch);
        let job = cursor.cut(usize::MAX);
        let faulty = |position: Position, method| {
            assert_ne!(position, positions[1], "a planted bug");
            workers.solver.solve(position, method, &Cancel::default())
        };
        let mut results = Vec::new();
        let reply = job.solve(&workers, faulty).unwrap().reply;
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
