//! Analyses the one case of a request.

use std::sync::Arc;

use perfectplay_games::rules::{Session, Task};
use perfectplay_problem::{Analysis, Refusal};
use perfectplay_proto::wire;
use tonic::Status;

use super::runner::{BatchCases, Results, Runner};
use crate::memory::{Reply, ReplyMemory};
use crate::work::batch::PlannedPosition;
use crate::work::{ByLane, PlannedBatch, Workers};

#[derive(Default)]
struct AnalysisReply(Option<Vec<u8>>);

impl Results for AnalysisReply {
    type Output = Analysis;

    fn start(session: Session<BatchCases>) -> Task<BatchCases, Analysis> {
        session.analyze()
    }

    fn add(&mut self, _: &PlannedBatch, _: &PlannedPosition, outcome: Result<Analysis, Refusal>) {
        self.0 = Some(wire::write_analysis(outcome));
    }

    fn is_full(&self) -> bool {
        self.0.is_some()
    }
}

/// Room for the reply is taken once its size is known. Until then the runner pays for it.
pub(crate) async fn analyze_case(
    workers: &Arc<Workers>,
    batch: Arc<PlannedBatch>,
    memory: &ByLane<ReplyMemory>,
) -> Result<Reply, Status> {
    let mut runner = Runner::<AnalysisReply>::new(workers, batch);
    while !runner.is_done {
        let (reply, lane);
        (runner, AnalysisReply(reply), lane) = runner.take_turn().await?;
        if let Some(reply) = reply {
            runner.release();
            return Ok(memory[lane].reserve(reply.len()).await.fill(reply));
        }
    }
    Err(Status::internal("the case was lost; this is a bug in the server"))
}
