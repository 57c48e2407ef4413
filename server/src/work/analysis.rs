//! `Analyze`: one position, and one reply.

use std::sync::Arc;
use std::time::Instant;

use perfectplay_problem::GameId;
use perfectplay_proto::wire::{self, RawPosition, Request};
use perfectplay_search::Cancel;
use tonic::Status;

use super::panics::catching_panics;
use super::rules::analyze_case;
use super::{ByLane, Lane, PlannedBatch, Workers};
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
    let survey = Request::survey(&request.bytes)?;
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
            let Some(shape) = raw.size()? else {
                return Err(solver.limits().admit_rules().unwrap_err().into());
            };
            shape.admit_analysis(solver.limits(), method)?;
            solver.analyze(&raw.decode(shape)?, method, &cancel)
        });
        // Naming all of it moves its reserved memory here too, and not only its bytes.
        drop(request);
        outcome.map(wire::write_analysis).map_err(|error| Status::cancelled(error.to_string()))
    };
    Ok(room.fill(workers.pool.run(lane, Instant::now(), work).await??))
}
