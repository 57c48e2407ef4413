//! The traffic of a connection in one direction.

use std::time::Duration;

use parking_lot::Mutex;
use tokio::time::Instant;

/// Pings and heartbeats take long to add up to this, which is one full frame.
const STEP_BYTES: u64 = 16 << 10;
/// The slowest link that is allowed for: 100 kbit/s.
const SLOW_LINK_BYTES_PER_SECOND: u32 = 12_500;
/// No path holds more than such a link carries in this time.
const LONGEST_BACKLOG: Duration = Duration::from_secs(120);

pub(crate) struct TrafficMeter(Mutex<ByteCounts>);

struct ByteCounts {
    total: u64,
    last_step: Option<Instant>,
    /// When a slow link would have carried all the bytes so far.
    clear_at: Instant,
}

impl TrafficMeter {
    pub(super) fn new() -> Self {
        Self(Mutex::new(ByteCounts { total: 0, last_step: None, clear_at: Instant::now() }))
    }

    pub(super) fn record(&self, bytes: usize) {
        let (reading, now) = (&mut *self.0.lock(), Instant::now());
        let total = reading.total + bytes as u64;
        if total / STEP_BYTES > reading.total / STEP_BYTES {
            reading.last_step = Some(now);
        }
        reading.total = total;
        let time = Duration::from_secs(bytes as u64) / SLOW_LINK_BYTES_PER_SECOND;
        reading.clear_at = (reading.clear_at.max(now) + time).min(now + LONGEST_BACKLOG);
    }

    /// Whether it has carried more than pings and heartbeats within `time`.
    pub(crate) fn is_busy_within(&self, time: Duration) -> bool {
        self.0.lock().last_step.is_some_and(|step| step.elapsed() < time)
    }

    /// How long the bytes that were written may still be on their way. The kernel and proxies take
    /// them long before the peer has them.
    pub(super) fn backlog(&self) -> Duration {
        self.0.lock().clear_at.saturating_duration_since(Instant::now())
    }
}
