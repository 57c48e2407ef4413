//! How long to wait before trying a server again.

use std::time::Duration;

/// Waits that double from 50 ms to 1.6 s. Jitter keeps many clients from returning all at once.
#[derive(Default)]
pub(crate) struct Backoff {
    failures: u32,
}

impl Backoff {
    pub(crate) fn next_wait(&mut self) -> Duration {
        let nominal = Duration::from_millis(50 << self.failures);
        self.failures = (self.failures + 1).min(5);
        nominal.mul_f64(0.5 + fastrand::f64())
    }
}
