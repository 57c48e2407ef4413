//! Takes a call's batches through the workers: cut a job, find room for its reply, run it, deliver.

use std::pin::pin;
use std::sync::Arc;

use futures_util::stream::FuturesUnordered;
use futures_util::{Stream, StreamExt};
use perfectplay_search::Cancel;
use tokio::sync::Semaphore;
use tonic::Status;

use super::cursor::Cursor;
use super::job::{Job, Rest};
use super::{Answers, ByLane, Demand, PlannedBatch, Workers};
use crate::memory::{ReplyMemory, ReplyRoom, SMALL_REPLY_BYTES};

/// The worst reply of a job, while memory is plentiful.
const JOB_REPLY_BYTES: usize = 1 << 20;

/// Answers the positions of `batches` that have this `demand`, and hands each job's results to
/// `deliver`. With `memory` they come with room for them, and no job starts while the caller lags.
pub(crate) async fn answer_all(
    workers: &Arc<Workers>,
    cancel: &Cancel,
    (demand, batches): (Demand, impl Stream<Item = Arc<PlannedBatch>>),
    memory: Option<&ByLane<ReplyMemory>>,
    mut deliver: impl FnMut(Answers, Option<ReplyRoom>) -> Result<(), Status>,
) -> Result<(), Status> {
    let own_thread = Semaphore::new(1);
    let run = async |job: Job, mut room: Option<ReplyRoom>| {
        let memory = memory.map(|memory| &memory[job.lane]);
        if let (Demand::Known(_), None, Some(memory)) = (demand, &room, memory) {
            room = Some(memory.reserve(job.worst_reply_bytes).await);
        }
        let (mut answers, rest, mut room) = job.run(workers, (cancel, &own_thread), room).await?;
        if let (None, Some(memory), false) = (&room, memory, answers.ranks.is_empty()) {
            answers.reply.shrink_to_fit();
            room = Some(memory.reserve(answers.reply.len()).await);
        }
        Ok::<_, Status>((answers, rest, room))
    };
    let is_caught_up = async || {
        let lanes = memory.into_iter().flatten();
        for (_, memory) in
            lanes.filter(|&(lane, _)| [Demand::Known(lane), Demand::Unknown].contains(&demand))
        {
            memory.is_caught_up().await;
        }
    };
    let (mut batches, mut cursor, mut running) =
        (pin!(batches.fuse()), Cursor::new(demand), FuturesUnordered::new());
    loop {
        // One more than the workers, so that a worker who finishes finds its next job waiting.
        let may_start = !cursor.is_empty() && running.len() <= workers.in_each_lane;
        tokio::select! {
            biased;
            Some(finished) = running.next() => {
                let (answers, rest, room): (Answers, _, _) = finished?;
                cursor.give_back(rest);
                if !answers.ranks.is_empty() {
                    deliver(answers, room)?;
                }
            }
            Some(batch) = batches.next() => cursor.push(batch),
            () = is_caught_up(), if may_start => {
                let (job, room) = next_job(&mut cursor, demand, memory);
                running.push(run(job, room));
            }
            else => return Ok(()),
        }
    }
}

/// The next job, with room for its reply if that is known and can be had at once.
fn next_job(
    cursor: &mut Cursor,
    demand: Demand,
    memory: Option<&ByLane<ReplyMemory>>,
) -> (Job, Option<ReplyRoom>) {
    let job = cursor.cut(JOB_REPLY_BYTES);
    let (Demand::Known(lane), Some(memory)) = (demand, memory) else { return (job, None) };
    if let Some(room) = memory[lane].try_reserve(job.worst_reply_bytes) {
        return (job, Some(room));
    }
    // Others hold the shared memory, so go on in steps that fit this call's own.
    cursor.give_back(Rest { parts: job.parts, case_time: None });
    (cursor.cut(SMALL_REPLY_BYTES), None)
}
