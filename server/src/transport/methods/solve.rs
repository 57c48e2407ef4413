//! `Solve`: one batch, and one reply with its results in order.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;

use futures_util::{StreamExt, stream};
use perfectplay_proto::{MAX_REPLY_BYTES, wire};
use tonic::Status;

use crate::transport::call::{Call, Inbox};
use crate::work::{Cursor, JOB_REPLY_BYTES, Job, Lane, PlannedBatch, Solved, run_jobs};

pub(crate) async fn solve(call: &Call, inbox: Inbox) -> Result<(), Status> {
    let workers = &call.state.workers;
    let batch = PlannedBatch::plan(workers, inbox.only_message(call).await?).await?;
    let answer_bytes = batch.reply_bytes();
    let Some(error_room) = MAX_REPLY_BYTES.checked_sub(answer_bytes) else {
        return Err(Status::resource_exhausted(format!(
            "the reply could take {answer_bytes} bytes, above the limit of 4 MiB for Solve; \
             use SolveStream"
        )));
    };
    let positions = batch.len(Lane::Quick) + batch.len(Lane::Slow);
    let worst_bytes = answer_bytes + error_room.min(positions * wire::error_len_bound(true));
    let lane = if batch.len(Lane::Slow) == 0 { Lane::Quick } else { Lane::Slow };
    // The results are held twice while they are put in order.
    let room = call.reply_memory[lane].reserve(2 * worst_bytes).await;

    let error_room = Arc::new(AtomicUsize::new(error_room));
    let solve_lane = async |lane: Lane| {
        let (mut cursor, mut solved) = (Cursor::over(lane, Arc::clone(&batch)), Vec::new());
        let jobs = iter::from_fn(|| cursor.cut(JOB_REPLY_BYTES)).map(|mut job: Job| {
            job.error_room = Some(Arc::clone(&error_room));
            (job, ())
        });
        run_jobs(workers, &call.cancel, stream::iter(jobs).boxed(), |job, ()| solved.push(job))
            .await?;
        Ok::<_, Status>(solved)
    };
    let (quick, slow) = tokio::try_join!(solve_lane(Lane::Quick), solve_lane(Lane::Slow))?;
    call.outbox.send(room.fill(in_request_order(quick.iter().chain(&slow))));
    Ok(())
}

fn in_request_order<'a>(jobs: impl Iterator<Item = &'a Solved>) -> Vec<u8> {
    let mut ranked: Vec<(u32, &[u8])> = Vec::new();
    for solved in jobs {
        ranked.extend(solved.job.ranks().zip(wire::split_items(&solved.reply)));
    }
    ranked.sort_by_key(|&(rank, _)| rank);
    ranked.into_iter().map(|(_, result)| result).collect::<Vec<_>>().concat()
}
