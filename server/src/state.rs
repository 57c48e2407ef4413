//! What all calls of one server share.

use std::sync::Arc;

use perfectplay_proto::v1;
use perfectplay_solver::Solver;
use tokio_util::sync::CancellationToken;

use crate::Config;
use crate::memory::Budget;
use crate::observe::Metrics;
use crate::work::{ByLane, Pool};

const MIB: usize = 1 << 20;
/// Health checks have slots of their own, so that a full server still answers them.
const HEALTH_SLOTS: usize = 64;

/// What all calls share.
pub(crate) struct State {
    pub(crate) config: Config,
    pub(crate) replica: String,
    pub(crate) solver: Solver,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    pub(crate) call_slots: Arc<Budget>,
    pub(crate) health_slots: Arc<Budget>,
    pub(crate) request_bytes: Arc<Budget>,
    pub(crate) reply_bytes: ByLane<Arc<Budget>>,
    /// The server takes no new work.
    pub(crate) draining: CancellationToken,
    /// The time for accepted work is up.
    pub(crate) stopping: CancellationToken,
}

impl State {
    pub(crate) fn new(config: Config) -> Self {
        let budget = |size: usize| Arc::new(Budget::new(size));
        Self {
            replica: format!("{:016x}", fastrand::u64(..)),
            solver: Solver::new(config.limits, config.table_memory, config.workers),
            pool: Pool::default(),
            metrics: Metrics::default(),
            call_slots: budget(config.max_streams),
            health_slots: budget(HEALTH_SLOTS),
            request_bytes: budget(config.max_message_size.max(16 * MIB).saturating_mul(3)),
            reply_bytes: ByLane::new(|_| budget(config.workers.max(16) * MIB)),
            draining: CancellationToken::new(),
            stopping: CancellationToken::new(),
            config,
        }
    }

    pub(crate) fn status(&self) -> v1::GetStatusResponse {
        let (limits, usage) = (self.solver.limits(), self.solver.usage());
        v1::GetStatusResponse {
            version: env!("CARGO_PKG_VERSION").to_owned(),
            replica: self.replica.clone(),
            limits: Some(v1::Limits {
                max_stones: limits.max_stones,
                max_pile: limits.max_pile,
                max_pairs: limits.max_pairs,
                max_message_size: self.config.max_message_size as u64,
                max_batch: self.config.max_batch.try_into().unwrap_or(u32::MAX),
                table_memory: self.config.table_memory as u64,
            }),
            workers: self.config.workers as u32,
            busy_workers: self.pool.busy_workers() as u32,
            queued_positions: self.pool.queued_positions() as u64,
            answered_positions: self.metrics.answered(),
            table: Some(usage.direct.into()),
            search_table: Some(usage.search.into()),
            grundy_pile: usage.grundy_pile,
            grundy_bytes: usage.grundy_bytes,
        }
    }
}
