//! The state of a server at one moment, from which its status and its metrics are written.

use std::time::Duration;

use perfectplay_solver::{Limits, TableUsage};

use super::Metrics;
use crate::Config;

pub(crate) struct Snapshot<'a> {
    pub(crate) replica: &'a str,
    pub(crate) config: &'a Config,
    /// Those that the solver applies.
    pub(crate) limits: Limits,
    pub(crate) metrics: &'a Metrics,
    pub(crate) tables: TableUsage,
    pub(crate) busy_workers: usize,
    pub(crate) queued_positions: usize,
    /// The age of the oldest job that waits for a worker.
    pub(crate) oldest_wait: Duration,
    pub(crate) open_calls: usize,
    /// The shared memory that requests, replies and reading ahead use.
    pub(crate) request_bytes: usize,
    pub(crate) reply_bytes: usize,
    pub(crate) window_bytes: usize,
}
