//! What every job needs: the solver, the pool that it runs on, and the counters.

use perfectplay_games::Solver;
use tokio::task::JoinSet;

use super::pool::Pool;
use crate::Config;
use crate::metrics::Metrics;

pub(crate) struct Workers {
    pub(crate) solver: Solver,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    pub(super) in_each_lane: usize,
    pub(super) max_batch: usize,
}

impl Workers {
    pub(crate) fn new(config: &Config) -> Self {
        Self {
            solver: Solver::new(config.limits, config.table_memory, config.workers),
            pool: Pool::default(),
            metrics: Metrics::default(),
            in_each_lane: config.workers,
            max_batch: config.max_batch,
        }
    }

    /// They run until the returned set is dropped.
    pub(crate) fn start(&self) -> JoinSet<()> {
        self.pool.start(self.in_each_lane)
    }
}
