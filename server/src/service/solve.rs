//! `Solve`: one batch, and one reply with its results in order.

use std::iter;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use futures_util::{FutureExt, StreamExt, future, stream};
use parking_lot::Mutex;
use perfectplay_games::rules::Lease;
use perfectplay_proto::{MAX_REPLY_BYTES, Reason, wire};
use tonic::Status;

use crate::call::Call;
use crate::memory::{Message, Reply, SMALL_REPLY_BYTES};
use crate::state::State;
use crate::work::{Answers, Cursor, JOB_REPLY_BYTES, Lane, PlannedBatch, answer_cases, run_jobs};

pub(super) async fn solve(call: &Call, request: Message) -> Result<Reply, Status> {
    let workers = &call.state.workers;
    let batch = PlannedBatch::plan(workers, request).await?;
    let cases = solve_cases(&call.state, &batch).await?;
    let answer_bytes = batch.reply_bytes() + cases.bytes;
    let error_room = room_after(answer_bytes)?;
    let positions = batch.len(Lane::Quick) + batch.len(Lane::Slow);
    let worst_bytes = answer_bytes + error_room.min(positions * wire::error_len_bound(true));
    let lane = if batch.len(Lane::Slow) == 0 && cases.bytes <= SMALL_REPLY_BYTES {
        Lane::Quick
    } else {
        Lane::Slow
    };
    // The results are held twice while they are put in order.
    let room = call.reply_memory[lane].reserve(2 * worst_bytes).await;
    drop(cases.memory);

    batch.error_room.store(error_room, Relaxed);
    let solve_lane = async |lane: Lane| {
        let (mut cursor, mut solved) = (Cursor::over(lane, Arc::clone(&batch)), Vec::new());
        let jobs = stream::iter(iter::from_fn(|| Some((cursor.cut(JOB_REPLY_BYTES)?, ()))));
        run_jobs(workers, &call.cancel, jobs.boxed(), |answers, ()| solved.push(answers)).await?;
        Ok::<_, Status>(solved)
    };
    let (quick, slow) = tokio::try_join!(solve_lane(Lane::Quick), solve_lane(Lane::Slow))?;
    let mut ranked = Vec::new();
    for answers in [&cases.results, &quick, &slow].into_iter().flatten() {
        ranked.extend(answers.ranks.iter().zip(wire::split_items(&answers.reply)));
    }
    ranked.sort_by_key(|&(&rank, _)| rank);
    Ok(room.fill(Vec::from_iter(ranked.into_iter().map(|(_, result)| result)).concat()))
}

fn room_after(bytes: usize) -> Result<usize, Status> {
    MAX_REPLY_BYTES.checked_sub(bytes).ok_or_else(|| {
        Reason::TooLarge.status(format!(
            "the reply could take {bytes} bytes, above the limit of 4 MiB for Solve; use SolveStream"
        ))
    })
}

/// The results of rules files. They count as the rules' memory until there is room for the reply.
struct SolvedCases {
    results: Vec<Answers>,
    bytes: usize,
    memory: Lease,
}

async fn solve_cases(state: &State, batch: &Arc<PlannedBatch>) -> Result<SolvedCases, Status> {
    let workers = &state.workers;
    let built_in_bytes = batch.reply_bytes();
    batch.error_room.store(room_after(built_in_bytes)? / 4, Relaxed);
    let memory = workers.solver.rules().lease();
    let solved = Mutex::new(SolvedCases { results: Vec::new(), bytes: 0, memory });
    let keep = |results: Answers| {
        let SolvedCases { results: kept, bytes, memory } = &mut *solved.lock();
        *bytes += results.reply.len();
        kept.push(results);
        room_after(built_in_bytes + *bytes)?;
        // A small reply must not depend on what others' cases hold.
        let held =
            (*bytes + kept.len() * 2 * size_of::<Answers>()).saturating_sub(SMALL_REPLY_BYTES);
        match memory.cover(held) {
            Ok(()) => Ok(()),
            Err(_) if held > state.config.table_memory / 2 => Err(Reason::TooLarge.status(
                "the reply does not fit the memory for rules (--table-memory); use SolveStream",
            )),
            Err(fault) => Err(Reason::Busy.status(fault.message())),
        }
    };
    let batches = stream::iter([Arc::clone(batch)]).boxed();
    answer_cases(workers, batches, &|results, _| future::ready(keep(results)).boxed()).await?;
    Ok(solved.into_inner())
}
