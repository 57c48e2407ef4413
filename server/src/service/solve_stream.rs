//! `SolveStream`: batches as they come, and their results as jobs finish.

use std::sync::Arc;
use std::time::Duration;

use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt, future, stream};
use perfectplay_proto::Encoded;
use tokio::sync::mpsc::{self, UnboundedReceiver, UnboundedSender};
use tokio::time::timeout;
use tokio_util::task::AbortOnDropHandle;
use tonic::{Status, Streaming};
use tracing::Instrument;

use crate::call::{Call, SMALL_MESSAGE_BYTES, server_bug};
use crate::memory::{Reply, ReplyMemory, ReplyRoom, SMALL_REPLY_BYTES};
use crate::work::{
    Answers, Cursor, JOB_REPLY_BYTES, Job, Lane, PlannedBatch, answer_cases, run_jobs,
};

/// Comfortably within the five seconds that the schema promises.
const HEARTBEAT: Duration = Duration::from_secs(2);
/// tonic keeps the buffer of a stream's last reply, so an empty one follows a reply above this size.
const KEPT_REPLY_BYTES: usize = 4 * SMALL_MESSAGE_BYTES;

pub(super) type Replies = BoxStream<'static, Result<Encoded, Status>>;

pub(super) fn solve_stream(call: Arc<Call>, requests: Streaming<Encoded>) -> Replies {
    let (replies, queue) = mpsc::unbounded_channel();
    // The work has a task of its own, so that it can give back memory while the caller does not read.
    let work = tokio::spawn(answer(Arc::clone(&call), requests, replies).in_current_span());
    let failure = stream::once(AbortOnDropHandle::new(work)).filter_map(|ended| {
        future::ready(ended.unwrap_or_else(|_| Err(server_bug())).err().map(Err))
    });
    let replies = stream::unfold((call, queue, 0), async |(call, mut queue, last_len)| {
        let reply = match last_len {
            ..=KEPT_REPLY_BYTES => next_reply(&call, &mut queue).await?,
            _ => Encoded::default(),
        };
        let len = reply.0.len();
        Some((Ok(reply), (call, queue, len)))
    });
    replies.chain(failure).boxed()
}

/// The next results, or else a heartbeat while the caller is owed something.
async fn next_reply(call: &Call, queue: &mut UnboundedReceiver<Reply>) -> Option<Encoded> {
    loop {
        match timeout(HEARTBEAT, queue.recv()).await {
            Ok(reply) => return Some(call.outbox.hand_over(reply?)),
            Err(_) if call.request_memory.has_any() => return Some(Encoded::default()),
            Err(_) => {}
        }
    }
}

async fn answer(
    call: Arc<Call>,
    mut requests: Streaming<Encoded>,
    replies: UnboundedSender<Reply>,
) -> Result<(), Status> {
    // These need no bound of their own: a call holds only as many messages as it has memory for.
    let (to_quick, quick) = mpsc::unbounded_channel();
    let (to_slow, slow) = mpsc::unbounded_channel();
    let (to_rules, rules) = mpsc::unbounded_channel();
    let call = &*call;
    let read = async move {
        // While the last message is held, tonic cannot use its buffer again, or double it.
        let mut _last = Encoded::default();
        while let Some(request) = requests.message().await? {
            _last = request.clone();
            let Some(message) = call.claim(request) else { continue };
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
        Ok(())
    };
    // A bad message ends the reading, but what came before it is still answered.
    tokio::try_join!(
        read.map(Ok),
        solve_lane(call, Lane::Quick, quick, &replies),
        solve_lane(call, Lane::Slow, slow, &replies),
        solve_cases(call, rules, &replies),
    )?
    .0
}

async fn solve_lane(
    call: &Call,
    lane: Lane,
    batches: UnboundedReceiver<Arc<PlannedBatch>>,
    replies: &UnboundedSender<Reply>,
) -> Result<(), Status> {
    let jobs =
        stream::unfold((Cursor::new(lane), batches), move |(mut cursor, mut batches)| async move {
            if cursor.is_empty() {
                cursor.push(batches.recv().await?);
            }
            call.reply_memory[lane].is_caught_up().await;
            while let Ok(batch) = batches.try_recv() {
                cursor.push(batch);
            }
            let job = next_job(&mut cursor, &call.reply_memory[lane]).await?;
            Some((job, (cursor, batches)))
        });
    let send = |answers: Answers, room: ReplyRoom| _ = replies.send(room.fill(answers.reply));
    run_jobs(&call.state.workers, &call.cancel, jobs.boxed(), send).await
}

async fn solve_cases(
    call: &Call,
    mut batches: UnboundedReceiver<Arc<PlannedBatch>>,
    replies: &UnboundedSender<Reply>,
) -> Result<(), Status> {
    let send = |results: Answers, lane: Lane| {
        let sent = async move {
            call.reply_memory[lane].is_caught_up().await;
            let room = call.reply_memory[lane].reserve(results.reply.len()).await;
            let _ = replies.send(room.fill(results.reply));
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
