//! Answers the cases of a call's batches.

use std::iter;
use std::pin::pin;
use std::sync::Arc;
use std::task::Poll;

use futures_util::future::BoxFuture;
use futures_util::stream::BoxStream;
use futures_util::{StreamExt, TryStreamExt, poll, stream};
use perfectplay_games::rules::{Session, Task};
use perfectplay_problem::{Answer, Refusal};
use tonic::Status;

use super::runner::{BatchCases, Results, Runner};
use crate::memory::SMALL_REPLY_BYTES;
use crate::work::batch::PlannedPosition;
use crate::work::{Answers, Lane, PlannedBatch, Workers};

impl Results for Answers {
    type Output = String;

    fn start(session: Session<BatchCases>) -> Task<BatchCases, String> {
        session.answer()
    }

    fn add(
        &mut self,
        batch: &PlannedBatch,
        entry: &PlannedPosition,
        outcome: Result<String, Refusal>,
    ) {
        let outcome = outcome.map(|text| Answer::Rules { text });
        self.push(batch, (entry, &batch.position(entry)), outcome);
    }

    /// Even with the longest answer after them, these fit one reply.
    fn is_full(&self) -> bool {
        self.reply.len() >= SMALL_REPLY_BYTES / 2
    }
}

type Deliver<'a> = dyn Fn(Answers, Lane) -> BoxFuture<'a, Result<(), Status>> + Sync + 'a;

/// Answers every case of `batches`, and hands the results to `deliver`, which may wait for room.
pub(crate) async fn answer_cases<'a>(
    workers: &Arc<Workers>,
    batches: BoxStream<'a, Arc<PlannedBatch>>,
    deliver: &Deliver<'a>,
) -> Result<(), Status> {
    // One more than the workers, so that a worker who finishes a turn finds the next one waiting.
    let most = workers.in_each_lane + 1;
    let runners = batches.flat_map(move |batch| {
        let count = batch.case_count().min(most);
        stream::iter(iter::repeat_n(batch, count))
    });
    runners.map(Ok).try_for_each_concurrent(most, |batch| run(workers, batch, deliver)).await
}

async fn run(
    workers: &Arc<Workers>,
    batch: Arc<PlannedBatch>,
    deliver: &Deliver<'_>,
) -> Result<(), Status> {
    let (accepted, mut runner) = (batch.accepted, Runner::<Answers>::new(workers, batch));
    while !runner.is_done {
        let (mut results, lane);
        (runner, results, lane) = runner.take_turn().await?;
        if results.ranks.is_empty() {
            continue;
        }
        workers.metrics.record_job(lane.into(), &results.counts, accepted.elapsed());
        results.reply.shrink_to_fit();
        let mut delivered = pin!(deliver(results, lane));
        if let Poll::Ready(result) = poll!(&mut delivered) {
            result?;
        } else {
            // A caller who does not read must not sit on memory that others' cases wait for.
            runner.release();
            delivered.await?;
        }
    }
    Ok(())
}
