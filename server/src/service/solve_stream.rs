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
use crate::memory::{Reply, ReplyRoom};
use crate::work::{Answers, Demand, Lane, PlannedBatch, answer_all};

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
    let demands = [Demand::Known(Lane::Quick), Demand::Known(Lane::Slow), Demand::Unknown];
    let (senders, receivers): (Vec<_>, Vec<_>) =
        demands.map(|_| mpsc::unbounded_channel()).into_iter().unzip();
    let call = &*call;
    let read = async move {
        // While the last message is held, tonic cannot use its buffer again, or double it.
        let mut _last = Encoded::default();
        while let Some(request) = requests.message().await? {
            _last = request.clone();
            let Some(message) = call.claim(request) else { continue };
            let batch = PlannedBatch::plan(&call.state.workers, message).await?;
            for (_, sender) in
                demands.into_iter().zip(&senders).filter(|&(demand, _)| batch.len(demand) > 0)
            {
                let _ = sender.send(Arc::clone(&batch));
            }
            // Messages that are already here would otherwise be read without a pause.
            tokio::task::coop::consume_budget().await;
        }
        Ok(())
    };
    let send = |answers: Answers, room: Option<ReplyRoom>| {
        let _ = replies.send(room.ok_or_else(server_bug)?.fill(answers.reply));
        Ok(())
    };
    let answer = demands.into_iter().zip(receivers).map(|(demand, mut batches)| {
        let batches = stream::poll_fn(move |context| batches.poll_recv(context));
        answer_all(
            &call.state.workers,
            &call.cancel,
            (demand, batches),
            Some(&call.reply_memory),
            send,
        )
    });
    // A bad message ends the reading, but what came before it is still answered.
    tokio::try_join!(read.map(Ok), future::try_join_all(answer))?.0
}
