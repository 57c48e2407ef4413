//! What every job needs: the solver, the pool that it runs on, and the counters.

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use perfectplay_games::Solver;
use perfectplay_proto::wire::CaseDecoder;
use perfectplay_search::Shelf;
use tokio::sync::{RwLock, Semaphore};
use tokio::task::JoinSet;

use super::pool::Pool;
use crate::Config;
use crate::metrics::Metrics;

const SPARE_THREADS: usize = 64;

pub(crate) struct Workers {
    pub(crate) solver: Solver,
    pub(crate) pool: Pool,
    pub(crate) metrics: Metrics,
    pub(super) in_each_lane: usize,
    pub(super) max_batch: usize,
    /// The decoders of the batches in progress, by their numbers.
    pub(super) decoders: Arc<Shelf<u64, CaseDecoder>>,
    pub(super) batches_planned: AtomicU64,
    /// Large cases hold this together, unless one is tried alone.
    pub(super) large_cases: Arc<RwLock<()>>,
    /// Threads for long cases, beyond the one that each call has.
    pub(super) spare_threads: Semaphore,
}

impl Workers {
    pub(crate) fn new(config: &Config) -> Self {
        let solver = Solver::new(config.limits, config.table_memory, config.workers);
        Self {
            decoders: Shelf::new(solver.budget()),
            batches_planned: 0.into(),
            large_cases: Arc::default(),
            spare_threads: Semaphore::new(config.workers.max(SPARE_THREADS)),
            solver,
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
