//! The four calls of `SolverService`.

use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::time::{Duration, Instant};

use futures_util::{StreamExt, stream};
use perfectplay_proto::MAX_REPLY_BYTES;
use perfectplay_proto::wire::{self, RawPosition, Request};
use perfectplay_solver::{Analysis, Cancel, SolveError, Solver};
use prost::Message as _;
use tokio::sync::mpsc::{self, UnboundedReceiver};
use tonic::Status;

use crate::transport::call::{Call, Inbox, OWN_REPLY_BYTES, REPLY_OVERHEAD, shutting_down};
use crate::work::{Cursor, Job, Lane, PlannedBatch, Solved, guarded, run_jobs};

/// The worst reply of a job, while memory is plentiful.
const JOB_REPLY_BYTES: usize = 1 << 20;
/// Comfortably within the five seconds that the schema promises.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub(crate) async fn get_status(call: &Call, inbox: Inbox) -> Result<(), Status> {
    inbox.only_message(call).await?;
    call.outbox.send(call.state.status().encode_to_vec(), None);
    Ok(())
}

pub(crate) async fn solve(call: &Call, inbox: Inbox) -> Result<(), Status> {
    let batch = PlannedBatch::plan(&call.state, inbox.only_message(call).await?).await?;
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
    let mut lease = call.reply_bytes[lane].lease(2 * worst_bytes + REPLY_OVERHEAD).await;

    let error_room = Arc::new(AtomicUsize::new(error_room));
    let solve_lane = async |lane: Lane| {
        let (mut cursor, mut solved) = (Cursor::over(lane, Arc::clone(&batch)), Vec::new());
        let jobs = std::iter::from_fn(|| cursor.cut(JOB_REPLY_BYTES));
        let jobs = jobs.map(|mut job: Job| {
            job.error_room = Some(Arc::clone(&error_room));
            job
        });
        run_jobs(call, stream::iter(jobs).boxed(), |job| solved.push(job)).await.map(|()| solved)
    };
    let (quick, slow) = tokio::try_join!(solve_lane(Lane::Quick), solve_lane(Lane::Slow))?;

    let reply = in_request_order(quick.iter().chain(&slow));
    lease.shrink_to(reply.len() + REPLY_OVERHEAD);
    call.outbox.send(reply, Some(lease));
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

pub(crate) async fn solve_stream(call: &Call, mut inbox: Inbox) -> Result<(), Status> {
    // These need no bound of their own: the inbox limits the messages that a call holds.
    let (to_quick, quick) = mpsc::unbounded_channel();
    let (to_slow, slow) = mpsc::unbounded_channel();
    let read = async move {
        loop {
            let message = tokio::select! {
                biased;
                () = call.state.draining.cancelled() => return Err(shutting_down()),
                message = inbox.next_message(call) => message?,
            };
            let Some(message) = message else { return Ok(()) };
            let batch = PlannedBatch::plan(&call.state, message).await?;
            for (lane, to_lane) in [(Lane::Quick, &to_quick), (Lane::Slow, &to_slow)] {
                if batch.len(lane) > 0 {
                    let _ = to_lane.send(Arc::clone(&batch));
                }
            }
            // Messages that are already here would otherwise be read without a pause.
            tokio::task::coop::consume_budget().await;
        }
    };
    // A bad message ends the reading, but what came before it is still answered.
    let work = async {
        let read = async { Ok(read.await) };
        tokio::try_join!(read, feed(call, Lane::Quick, quick), feed(call, Lane::Slow, slow))?.0
    };
    let heartbeat = async {
        loop {
            tokio::time::sleep(HEARTBEAT).await;
            if call.request_memory.has_any() && call.outbox.is_quiet_for(HEARTBEAT) {
                call.outbox.send(Vec::new(), None);
            }
        }
    };
    tokio::select! {
        result = work => result,
        never = heartbeat => never,
    }
}

async fn feed(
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
            let allowance = &call.reply_bytes[lane];
            let mut job = cursor.peek(JOB_REPLY_BYTES)?;
            job.lease = allowance.try_lease(job.worst_reply_bytes() + REPLY_OVERHEAD);
            if job.lease.is_none() {
                // Others hold the shared memory, so go on in steps that fit this call's own.
                job = cursor.peek(OWN_REPLY_BYTES - REPLY_OVERHEAD)?;
                job.lease = Some(allowance.lease(job.worst_reply_bytes() + REPLY_OVERHEAD).await);
            }
            cursor.advance(&job);
            Some((job, (cursor, batches)))
        });
    let deliver = |Solved { reply, mut job }: Solved| {
        job.lease.iter_mut().for_each(|lease| lease.shrink_to(reply.capacity() + REPLY_OVERHEAD));
        call.outbox.send(reply, job.lease);
    };
    run_jobs(call, jobs.boxed(), deliver).await
}

pub(crate) async fn analyze(call: &Call, inbox: Inbox) -> Result<(), Status> {
    /// The reply for 1,000 stones or 10,000 pairs stays below this.
    const ANALYSIS_BYTES: usize = 2 << 20;
    /// No longer message holds a position within the reach of an analysis, even unpacked.
    const REQUEST_BYTES: usize = 256 << 10;

    let message = inbox.only_message(call).await?;
    let is_quick = message.bytes().len() <= REQUEST_BYTES
        && is_quick_analysis(&call.state.solver, message.bytes());
    let (lane, most_bytes) =
        if is_quick { (Lane::Quick, OWN_REPLY_BYTES) } else { (Lane::Slow, ANALYSIS_BYTES) };
    let mut lease = call.reply_bytes[lane].lease(most_bytes).await;
    let (state, cancel) = (Arc::clone(&call.state), call.cancel.clone());
    let work = move || analysis_reply(&state.solver, message.bytes(), &cancel);
    let reply = call.state.pool.run(lane, Instant::now(), work).await??;
    lease.shrink_to(reply.len() + REPLY_OVERHEAD);
    call.outbox.send(reply, Some(lease));
    Ok(())
}

fn position_to_analyze(
    request: &[u8],
) -> Result<(RawPosition<'_>, perfectplay_solver::Method), Status> {
    let survey = Request::survey(request)?;
    if survey.positions > 1 {
        return Err(Status::invalid_argument("Analyze takes one position"));
    }
    Ok((RawPosition::new(&request[survey.spans().next().unwrap_or(0..0)])?, survey.method))
}

fn is_quick_analysis(solver: &Solver, request: &[u8]) -> bool {
    let Ok((raw, method)) = position_to_analyze(request) else { return true };
    raw.shape().map_or(true, |shape| solver.is_quick_analysis(shape, method))
}

fn analysis_reply(solver: &Solver, request: &[u8], cancel: &Cancel) -> Result<Vec<u8>, Status> {
    let (raw, method) = position_to_analyze(request)?;
    let _permit = solver.cores().acquire();
    let analyze = || -> Result<Analysis, SolveError> {
        let shape = raw.shape()?;
        shape.admit_analysis(solver.limits(), method)?;
        solver.analyze(&raw.decode(shape)?, method, cancel)
    };
    let outcome = guarded(analyze).map_err(|cancelled| Status::cancelled(cancelled.to_string()))?;
    Ok(wire::write_analysis(outcome))
}
