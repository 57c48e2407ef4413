//! `Analyze`: one position, and one reply.

use std::sync::Arc;
use std::time::Instant;

use perfectplay_games::rules::CaseWorker;
use perfectplay_problem::GameId;
use perfectplay_proto::wire::{self, RawPosition, RawRequest};
use perfectplay_search::Cancel;
use tokio::sync::Semaphore;
use tonic::Status;

use super::attempts::{TrialWorker, in_turns};
use super::batch::admit;
use super::panics::catching_panics;
use super::{ByLane, Demand, Lane, PlannedBatch, Workers};
use crate::memory::{Message, Reply, ReplyMemory, SMALL_REPLY_BYTES};

/// No longer message holds a position within the reach of an analysis, even unpacked.
const LONGEST_REQUEST: usize = 256 << 10;
/// Every game keeps its analyses below this.
const LARGEST_ANALYSIS: usize = 2_000_000;

pub(crate) async fn analyze(
    workers: &Arc<Workers>,
    cancel: &Cancel,
    request: Message,
    memory: &ByLane<ReplyMemory>,
) -> Result<Reply, Status> {
    let survey = RawRequest::survey(&request.bytes)?;
    if survey.positions > 1 {
        return Err(Status::invalid_argument("Analyze takes one position"));
    }
    let (span, method) = (survey.spans().next().unwrap_or(0..0), survey.method);
    let (raw, solver) = (RawPosition::new(&request.bytes[span.clone()])?, &workers.solver);
    if raw.game() == Some(GameId::Rules) && solver.limits().takes_rules {
        return analyze_case(workers, PlannedBatch::plan(workers, request).await?, memory).await;
    }
    // An error is quick to give. An analysis is quick only if its reply is small too.
    let is_slow = request.bytes.len() > LONGEST_REQUEST
        || raw.size().is_ok_and(|size| {
            size.is_some_and(|size| !(solver.is_quick(size, method) && size.has_small_analysis()))
        });
    let (lane, most_bytes) =
        if is_slow { (Lane::Slow, LARGEST_ANALYSIS) } else { (Lane::Quick, SMALL_REPLY_BYTES) };
    let room = memory[lane].reserve(most_bytes).await;
    let (shared, cancel) = (Arc::clone(workers), cancel.clone());
    let work = move || {
        let (raw, solver) = (RawPosition::new(&request.bytes[span])?, &shared.solver);
        let _permit = solver.cores().acquire();
        let outcome = catching_panics(|| {
            let size = admit(&raw, solver.limits(), method)?.expect("a case has gone its own way");
            size.admit_analysis(solver.limits(), method)?;
            solver.analyze(&raw.decode(size)?, method, &cancel)
        });
        // Naming all of it moves its reserved memory here too, and not only its bytes.
        drop(request);
        outcome.map(wire::write_analysis).map_err(|error| Status::cancelled(error.to_string()))
    };
    Ok(room.fill(workers.pool.run(lane, Instant::now(), work).await??))
}

/// Room for the reply is taken once its size is known. Until then the solver's budget pays for it.
async fn analyze_case(
    workers: &Arc<Workers>,
    batch: Arc<PlannedBatch>,
    memory: &ByLane<ReplyMemory>,
) -> Result<Reply, Status> {
    batch.mark_started(1);
    let work = move |worker: &mut CaseWorker, is_alone| {
        let case =
            batch.single_case(&batch.entries[Demand::Unknown][0], is_alone, worker.allowance())?;
        let reply = wire::write_analysis(Ok(worker.analyze(&case, batch.method)?));
        Ok((Some(worker.allowance().reserve(reply.len())?), reply))
    };
    let (shared, trial) = (Arc::clone(workers), work.clone());
    let tried = workers.pool.run(Lane::Quick, Instant::now(), move || {
        TrialWorker::new(&shared).run(|worker| trial(worker, false))
    });
    let (lane, outcome) = match tried.await? {
        Some(outcome) => (Lane::Quick, outcome),
        None => (Lane::Slow, in_turns(workers, &Semaphore::new(1), work).await.0),
    };
    let (_memory, reply) =
        outcome.unwrap_or_else(|refusal| (None, wire::write_analysis(Err(refusal))));
    Ok(memory[lane].reserve(reply.len()).await.fill(reply))
}
