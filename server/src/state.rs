//! What all calls of one server share.

use std::sync::Arc;

use tokio_util::sync::CancellationToken;

use crate::Config;
use crate::memory::Quota;
use crate::work::{ByLane, Workers};

const MIB: usize = 1 << 20;
/// For health calls beyond those that each connection has slots for.
const HEALTH_SLOTS: usize = 64;
/// How many calls that wait for a slot may fill their windows.
const WAITING_WINDOWS: usize = 16;

pub(crate) struct State {
    pub(crate) config: Config,
    pub(crate) replica: String,
    pub(crate) workers: Arc<Workers>,
    pub(crate) call_slots: Arc<Quota>,
    pub(crate) health_slots: Arc<Quota>,
    pub(crate) request_bytes: Arc<Quota>,
    pub(crate) reply_bytes: ByLane<Arc<Quota>>,
    pub(crate) window_bytes: Arc<Quota>,
    /// The server takes no new connection, and has told callers to go elsewhere.
    pub(crate) draining: CancellationToken,
    /// Open streams take no more batches.
    pub(crate) closing_streams: CancellationToken,
    /// The time for accepted work is up.
    pub(crate) stopping: CancellationToken,
}

impl State {
    pub(crate) fn new(config: Config) -> Self {
        Self {
            replica: format!("{:016x}", fastrand::u64(..)),
            workers: Arc::new(Workers::new(&config)),
            call_slots: Quota::new(config.max_streams),
            health_slots: Quota::new(HEALTH_SLOTS),
            request_bytes: Quota::new(config.max_message_size.max(16 * MIB).saturating_mul(3)),
            reply_bytes: ByLane::from_fn(|_| Quota::new(config.workers.max(16) * MIB)),
            window_bytes: Quota::new(WAITING_WINDOWS * config.stream_window as usize),
            draining: CancellationToken::new(),
            closing_streams: CancellationToken::new(),
            stopping: CancellationToken::new(),
            config,
        }
    }
}
