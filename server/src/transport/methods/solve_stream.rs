//! `SolveStream`: batches as they come, and their results as jobs finish.

use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use futures_util::{FutureExt, StreamExt, stream};
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tonic::Status;

use crate::memory::{ReplyMemory, ReplyRoom, SMALL_REPLY_BYTES};
use crate::transport::call::{Call, Inbox, shutting_down};
use crate::work::{
    CaseResults, Cursor, JOB_REPLY_BYTES, Job, Lane, PlannedBatch, Solved, answer_cases, run_jobs,
};

/// Comfortably within the five seconds that the schema promises.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// During a drain, a stream that is idle for this long is ended.
const LONGEST_PAUSE_IN_DRAIN: Duration = Duration::from_secs(1);

/// `resends` is the caller's word that it takes its positions elsewhere when the stream ends.
pub(crate) async fn solve_stream(
    call: &Call,
    mut inbox: Inbox,
    resends: bool,
) -> Result<(), Status> {
    // These need no bound of their own: the inbox limits the messages that a call holds.
    let (to_quick, quick) = mpsc::unbounded_channel();
    let (to_slow, slow) = mpsc::unbounded_channel();
    let (to_rules, rules) = mpsc::unbounded_channel();
    let read = async move {
        let mut must_close = pin!(must_close(call, resends));
        loop {
            // A message that has begun is read to its end, even in a drain.
            tokio::select! {
                biased;
                () = &mut must_close => return Err(shutting_down()),
                _ = inbox.has_more() => {}
            }
            let Some(message) = inbox.next_message(call).await? else { return Ok(()) };
            let batch = PlannedBatch::plan(&call.state.workers, message).await?;
            for (lane, to_lane) in [(Lane::Quick, &to_quick), (Lane::Slow, &to_slow)] {
                if batch.len(lane) > 0 {
                    let _ = to_lane.send(Arc::clone(&batch));
                }
            }
            if batch.case_count() > 0 {
                let _ = to_rules.send(batch);
            }
            // Messages that are already here would otherwise be read without a pause.
            tokio::task::coop::consume_budget().await;
        }
    };
    // A bad message ends the reading, but what came before it is still answered.
    let work = async {
        let read = async { Ok(read.await) };
        tokio::try_join!(
            read,
            solve_lane(call, Lane::Quick, quick),
            solve_lane(call, Lane::Slow, slow),
            solve_cases(call, rules),
        )?
        .0
    };
    let heartbeat = async {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            if call.request_memory.has_any() && call.outbox.is_quiet_for(HEARTBEAT) {
                call.outbox.send_heartbeat();
            }
        }
    };
    tokio::select! {
        result = work => result,
        never = heartbeat => never,
    }
}

/// Resolves once the stream may take no more batches. Ending it fails the call of a stock client,
/// so that gets time to finish by itself.
async fn must_close(call: &Call, resends: bool) {
    call.state.draining.cancelled().await;
    while !(resends
        || call.state.closing_streams.is_cancelled()
        || call.is_idle_for(LONGEST_PAUSE_IN_DRAIN))
    {
        tokio::time::sleep(LONGEST_PAUSE_IN_DRAIN / 20).await;
    }
}

async fn solve_lane(
    call: &Call,
    lane: Lane,
    batches: UnboundedReceiver<Arc<PlannedBatch>>,
) -> Result<(), Status> {
    let jobs =
        stream::unfold((Cursor::new(lane), batches), move |(mut cursor, mut batches)| async move {
            if cursor.is_empty() {
                cursor.push(batches.recv().await?);
            }
            call.outbox.has_room().await;
            while let Ok(batch) = batches.try_recv() {
                cursor.push(batch);
            }
            let job = next_job(&mut cursor, &call.reply_memory[lane]).await?;
            Some((job, (cursor, batches)))
        });
    let send = |solved: Solved, room: ReplyRoom| call.outbox.send(room.fill(solved.reply));
    run_jobs(&call.state.workers, &call.cancel, jobs.boxed(), send).await
}

async fn solve_cases(
    call: &Call,
    mut batches: UnboundedReceiver<Arc<PlannedBatch>>,
) -> Result<(), Status> {
    let send = |results: CaseResults, lane: Lane| {
        let sent = async move {
            call.outbox.has_room().await;
            let room = call.reply_memory[lane].reserve(results.reply.len()).await;
            call.outbox.send(room.fill(results.reply));
            Ok(())
        };
        sent.boxed()
    };
    let batches = stream::poll_fn(move |context| batches.poll_recv(context));
    answer_cases(&call.state.workers, batches.boxed(), &send).await
}

async fn next_job(cursor: &mut Cursor, memory: &ReplyMemory) -> Option<(Job, ReplyRoom)> {
    let job = cursor.peek(JOB_REPLY_BYTES)?;
    if let Some(room) = memory.try_reserve(job.worst_reply_bytes()) {
        cursor.advance(&job);
        return Some((job, room));
    }
    // It would keep later batches in memory during the wait.
    drop(job);
    // Others hold the shared memory, so go on in steps that fit this call's own.
    let job = cursor.cut(SMALL_REPLY_BYTES)?;
    let room = memory.reserve(job.worst_reply_bytes()).await;
    Some((job, room))
}
