//! `Solve`: one batch, and one reply with its results in order.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use futures_util::stream;
use perfectplay_proto::{MAX_REPLY_BYTES, Reason, wire};
use perfectplay_search::{Allowance, Cancel, Lease, Stop};
use tonic::Status;

use crate::call::Call;
use crate::memory::{Message, REPLY_OVERHEAD, Reply, SMALL_REPLY_BYTES};
use crate::work::{Answers, Demand, Lane, PlannedBatch, answer_all};

pub(super) async fn solve(call: &Call, request: Message) -> Result<Reply, Status> {
    let workers = &call.state.workers;
    let batch = PlannedBatch::plan(workers, request).await?;
    let solve_all =
        async |demand: Demand,
               check: &mut (dyn FnMut(usize, usize) -> Result<(), Status> + Send)| {
            let (batches, mut solved) = (stream::iter([Arc::clone(&batch)]), Vec::new());
            let keep = |Answers { reply, ranks, .. }, _| {
                check(reply.len(), reply.capacity())?;
                solved.push((ranks, reply));
                Ok(())
            };
            answer_all(workers, &call.cancel, (demand, batches), None, keep).await.map(|()| solved)
        };

    // Only solving the cases of rules files tells their size. Until there is room for the reply, the
    // solver's budget pays for them. A small reply is free, and so never depends on other callers.
    let mut answer_bytes = batch.reply_bytes();
    batch.error_room.store(room_after(answer_bytes)? / 4, Relaxed);
    let allowance =
        Allowance::new(workers.solver.budget(), Duration::MAX, Arc::new(Cancel::default()));
    let (mut lease, mut held) = (Lease::new(&allowance), 0);
    let mut pay = |len: usize, capacity: usize| {
        answer_bytes += len;
        room_after(answer_bytes)?;
        held += capacity + REPLY_OVERHEAD;
        lease.cover(held.saturating_sub(SMALL_REPLY_BYTES)).map_err(|stop| match stop {
            Stop::Crowded => Reason::Busy.status(stop.to_string()),
            _ => Reason::TooLarge.status(
                "the reply does not fit the memory for rules (--table-memory); use SolveStream",
            ),
        })
    };
    let cases = solve_all(Demand::Unknown, &mut pay).await?;

    let error_room = room_after(answer_bytes)?;
    let [quick, slow] = [Lane::Quick, Lane::Slow].map(Demand::Known);
    let errors = (batch.len(quick) + batch.len(slow)) * wire::error_len_bound(true);
    let lane =
        if batch.len(slow) == 0 && held <= SMALL_REPLY_BYTES { Lane::Quick } else { Lane::Slow };
    // The results are held twice while they are put in order.
    let room = call.reply_memory[lane].reserve(2 * (answer_bytes + error_room.min(errors))).await;
    drop(lease);
    batch.error_room.store(error_room, Relaxed);
    let (mut first, mut second) = (|_, _| Ok(()), |_, _| Ok(()));
    let (quick, slow) =
        tokio::try_join!(solve_all(quick, &mut first), solve_all(slow, &mut second))?;

    let mut ranked = Vec::new();
    for (ranks, reply) in [&cases, &quick, &slow].into_iter().flatten() {
        ranked.extend(ranks.iter().zip(wire::split_items(reply)));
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
