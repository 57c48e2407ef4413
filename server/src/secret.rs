//! Tokens, keys and certificates, which may be replaced while a program runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a value is used before it is read again.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// Reads a secret as it is now, or says why it cannot.
pub type Source<T> = Arc<dyn Fn() -> Result<T, String> + Send + Sync>;

/// The last good value of a [`Source`]. It has no `Debug`, so that it cannot reach a log.
pub struct Secret<T> {
    source: Source<T>,
    last: Mutex<Reading<T>>,
}

struct Reading<T> {
    value: T,
    at: Instant,
    failure: Option<String>,
}

impl<T: Clone> Secret<T> {
    /// Only this first reading must succeed.
    pub fn new(
        read: impl Fn() -> Result<T, String> + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let last = Mutex::new(Reading { value: read()?, at: Instant::now(), failure: None });
        Ok(Self { source: Arc::new(read), last })
    }

    /// The value as it was at most a second ago.
    pub fn recent(&self) -> T {
        self.no_older_than(FRESH_FOR)
    }

    /// The value as it is now.
    pub fn current(&self) -> T {
        self.no_older_than(Duration::ZERO)
    }

    /// A file may be caught half written, so a failure leaves the old value in use.
    fn no_older_than(&self, age: Duration) -> T {
        let last = &mut *self.last.lock();
        if last.at.elapsed() >= age {
            last.at = Instant::now();
            match (self.source)() {
                Ok(value) => (last.value, last.failure) = (value, None),
                Err(cause) if last.failure.as_ref() == Some(&cause) => {}
                Err(cause) => {
                    tracing::warn!(cause, "cannot read a secret again; the old one stays in use");
                    last.failure = Some(cause);
                }
            }
        }
        last.value.clone()
    }
}
