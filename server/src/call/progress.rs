//! Tells a slow caller from a stalled one, by the bytes that move.

use std::time::Duration;

use tokio::time::Instant;

/// No real link is slower. Without a floor, a byte now and then could hold memory for ever.
const LEAST_BYTES_PER_SECOND: u32 = 1 << 10;

/// The progress of a transfer that the server is waiting for.
#[derive(Clone, Copy)]
pub(crate) struct TransferProgress {
    /// Until when the bytes so far have kept up with the least rate. It is never in the future, so
    /// a fast start excuses no later stall.
    kept_up_until: Instant,
}

impl TransferProgress {
    pub(crate) fn start() -> Self {
        Self { kept_up_until: Instant::now() }
    }

    pub(crate) fn record(&mut self, bytes: usize) {
        let earned = Duration::from_secs(bytes as u64) / LEAST_BYTES_PER_SECOND;
        self.kept_up_until = Instant::now().min(self.kept_up_until + earned);
    }

    pub(super) fn is_behind_by(self, time: Duration) -> bool {
        self.kept_up_until.elapsed() >= time
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// After how many seconds it is ten behind, if that happens within an hour.
    async fn stalls_after(first_bytes: usize, bytes_per_second: usize) -> Option<u32> {
        let mut progress = TransferProgress::start();
        progress.record(first_bytes);
        for second in 1..3_600 {
            tokio::time::advance(Duration::from_secs(1)).await;
            progress.record(bytes_per_second);
            if progress.is_behind_by(Duration::from_secs(10)) {
                return Some(second);
            }
        }
        None
    }

    #[tokio::test(start_paused = true)]
    async fn a_slow_link_never_stalls_and_a_trickle_does() {
        assert_eq!(stalls_after(0, 1_024).await, None);
        assert_eq!(stalls_after(0, 512).await, Some(20));
        assert_eq!(stalls_after(16 << 20, 0).await, Some(10));
    }
}
