//! What a worker does with a request to analyse.

use std::sync::Arc;
use std::time::Instant;

use perfectplay_proto::wire::{self, RawPosition, Request};
use perfectplay_solver::{Analysis, Cancel, Game, Method, SolveError, Solver};
use tonic::Status;

use super::panics::catching_panics;
use super::{Lane, Workers};
use crate::memory::Message;

/// No longer message holds a position within the reach of an analysis, even unpacked.
const LONGEST_REQUEST: usize = 256 << 10;

/// An analysis is quick only if its reply is small too.
pub(crate) fn analysis_lane(workers: &Workers, request: &[u8]) -> Lane {
    if request.len() > LONGEST_REQUEST {
        return Lane::Slow;
    }
    // An error is quick to give.
    let Ok((raw, method)) = position_to_analyze(request) else { return Lane::Quick };
    match raw.shape() {
        Ok(shape) if !workers.solver.is_quick_analysis(shape, method) => Lane::Slow,
        _ => Lane::Quick,
    }
}

/// Whether the request holds one case of a rules file, and this server takes it.
pub(crate) fn is_of_rules(workers: &Workers, request: &[u8]) -> bool {
    let is_case = |(raw, _): (RawPosition, Method)| raw.game() == Some(Game::Rules);
    workers.solver.limits().takes_rules && position_to_analyze(request).is_ok_and(is_case)
}

/// The reply to `request`.
pub(crate) async fn run_analysis(
    workers: &Arc<Workers>,
    cancel: &Cancel,
    lane: Lane,
    request: Message,
) -> Result<Vec<u8>, Status> {
    let (shared, cancel) = (Arc::clone(workers), cancel.clone());
    let work = move || {
        // Naming all of it moves its reserved memory here too, and not only its bytes.
        let request = request;
        analysis_reply(&shared.solver, &request.bytes, &cancel)
    };
    workers.pool.run(lane, Instant::now(), work).await?
}

fn position_to_analyze(request: &[u8]) -> Result<(RawPosition<'_>, Method), Status> {
    let survey = Request::survey(request)?;
    if survey.positions > 1 {
        return Err(Status::invalid_argument("Analyze takes one position"));
    }
    Ok((RawPosition::new(&request[survey.spans().next().unwrap_or(0..0)])?, survey.method))
}

fn analysis_reply(solver: &Solver, request: &[u8], cancel: &Cancel) -> Result<Vec<u8>, Status> {
    let (raw, method) = position_to_analyze(request)?;
    let _permit = solver.cores().acquire();
    let analyze = || -> Result<Analysis, SolveError> {
        let shape = raw.shape()?;
        shape.admit_analysis(solver.limits(), method)?;
        solver.analyze(&raw.decode(shape)?, method, cancel)
    };
    let outcome =
        catching_panics(analyze).map_err(|cancelled| Status::cancelled(cancelled.to_string()))?;
    Ok(wire::write_analysis(outcome))
}
