//! Asks for analyses, through a dispatcher that retries them as it does positions to solve.

use bytes::Bytes;
use perfectplay_games::Size;
use perfectplay_problem::{Analysis, Position, Refusal, RefusalCode};
use perfectplay_proto::wire;
use tokio::sync::mpsc::UnboundedSender;
use tokio::sync::oneshot;
use tokio_util::task::AbortOnDropHandle;

use crate::dispatch::{self, AnalysisLinks, Batch, Cost, Outcomes, unanswered};
use crate::net::Cluster;

/// Dropping it cancels the work.
pub(crate) struct Analyzer {
    cluster: Cluster,
    next_id: u64,
    to_dispatcher: UnboundedSender<Batch<Bytes>>,
    _dispatcher: AbortOnDropHandle<()>,
}

impl Analyzer {
    pub(crate) fn start(cluster: &Cluster) -> Self {
        let (to_dispatcher, _dispatcher) = dispatch::start(AnalysisLinks, cluster);
        Self { cluster: cluster.clone(), next_id: 0, to_dispatcher, _dispatcher }
    }

    /// The analysis starts now, and goes on beside any others while the future is not awaited.
    pub(crate) fn analyze(
        &mut self,
        position: Position,
    ) -> impl Future<Output = Result<Analysis, Refusal>> + use<> {
        let sent = self.send(&position).map(|outcomes| (outcomes, position));
        async move {
            let (outcomes, position) = sent?;
            let outcome = outcomes.await.unwrap_or_default().pop().flatten();
            match wire::read_analysis(&outcome.unwrap_or_else(unanswered)?, &position) {
                Ok(outcome) => outcome,
                Err(malformed) => Err(Refusal::new(RefusalCode::Unsolved, malformed.to_string())),
            }
        }
    }

    fn send(&mut self, position: &Position) -> Result<oneshot::Receiver<Outcomes<Bytes>>, Refusal> {
        let Cluster { capacity, method, .. } = self.cluster;
        match Size::of(position) {
            Some(size) => size.admit_analysis(&capacity.limits, method)?,
            None => capacity.limits.admit_rules()?,
        }
        let (mut encoded, mut ending, mut attachments) = Default::default();
        wire::write_position(&mut encoded, self.next_id, position, &mut attachments);
        wire::write_method(&mut ending, method);
        capacity.admit(encoded.len() + attachments.encoded.len() + ending.len())?;

        let (batch, outcomes) =
            Batch::new(self.next_id, 1, encoded, attachments.encoded, Cost::Unknown);
        self.next_id += 1;
        let _ = self.to_dispatcher.send(batch);
        Ok(outcomes)
    }
}
