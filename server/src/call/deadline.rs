//! The `grpc-timeout` header. tonic heeds it only until the response headers are sent.

use std::future;
use std::time::Duration;

use http::HeaderMap;
use tokio::time::{self, Instant};
use tonic::Status;

#[derive(Clone, Copy)]
pub(crate) struct Deadline(Option<Instant>);

impl Deadline {
    pub(crate) fn of(headers: &HeaderMap) -> Self {
        let timeout = headers.get("grpc-timeout").and_then(|value| parse(value.to_str().ok()?));
        Self(timeout.and_then(|timeout| Instant::now().checked_add(timeout)))
    }

    pub(crate) async fn passed(self) -> Status {
        match self.0 {
            Some(instant) => time::sleep_until(instant).await,
            None => future::pending().await,
        }
        Status::deadline_exceeded("the caller's deadline passed")
    }

    /// For waits before the response headers. tonic would time out then with CANCELLED.
    pub(crate) async fn almost_passed(self) -> Status {
        Self(self.0.map(|instant| instant - Duration::from_millis(2))).passed().await
    }
}

fn parse(text: &str) -> Option<Duration> {
    let (digits, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3_600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(digits.parse().ok()?)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_unit_is_read() {
        let nanos = |text| parse(text).map(|timeout| timeout.as_nanos());
        let expected = [7_200_000_000_000, 120_000_000_000, 2_000_000_000, 2_000_000, 2_000, 2];
        assert_eq!(["2H", "2M", "2S", "2m", "2u", "2n"].map(nanos), expected.map(Some));
        assert_eq!(["", "S", "2", "2s", "-2S", "2é"].map(nanos), [None; 6]);
    }
}
