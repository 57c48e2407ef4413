//! What all calls of one server share.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::Config;
use crate::memory::Budget;
use crate::observe::Snapshot;
use crate::work::{ByLane, Lane, Workers};

const MIB: usize = 1 << 20;
/// Health checks have slots of their own, so that a full server still answers them.
const HEALTH_SLOTS: usize = 64;

pub(crate) struct State {
    pub(crate) config: Config,
    pub(crate) replica: String,
    pub(crate) workers: Arc<Workers>,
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
            workers: Arc::new(Workers::new(&config)),
            call_slots: budget(config.max_streams),
            health_slots: budget(HEALTH_SLOTS),
            request_bytes: budget(config.max_message_size.max(16 * MIB).saturating_mul(3)),
            reply_bytes: ByLane::new(|_| budget(config.workers.max(16) * MIB)),
            draining: CancellationToken::new(),
            stopping: CancellationToken::new(),
            config,
        }
    }

    pub(crate) fn snapshot(&self) -> Snapshot<'_> {
        let Workers { solver, pool, metrics, .. } = &*self.workers;
        Snapshot {
            replica: &self.replica,
            config: &self.config,
            limits: *solver.limits(),
            metrics,
            tables: solver.usage(),
            busy_workers: pool.busy_workers(),
            queued_positions: pool.queued_positions(),
            oldest_wait: pool.oldest_wait(),
            open_calls: self.call_slots.in_use(),
            request_bytes: self.request_bytes.in_use(),
            reply_bytes: Lane::ALL.iter().map(|&lane| self.reply_bytes[lane].in_use()).sum(),
        }
    }
}
