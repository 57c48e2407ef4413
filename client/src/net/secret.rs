//! Tokens, keys and certificates, which may be replaced while a program runs.

use std::sync::Arc;
use std::time::{Duration, Instant};

use parking_lot::Mutex;

/// How long a value is used before it is read again.
const FRESH_FOR: Duration = Duration::from_secs(1);

/// Reads a secret as it is now, or says why it cannot.
pub(crate) type SecretSource<T> = Arc<dyn Fn() -> Result<T, String> + Send + Sync>;

/// A source that always gives `value`.
pub(crate) fn fixed<T: Clone + Send + Sync + 'static>(value: T) -> SecretSource<T> {
    Arc::new(move || Ok(value.clone()))
}

/// Follows a [`SecretSource`]. It has no `Debug`, so that it cannot reach a log.
pub(crate) struct Secret<T> {
    source: SecretSource<T>,
    nobody: Option<T>,
    last: Mutex<LastSecret<T>>,
}

struct LastSecret<T> {
    value: T,
    at: Instant,
    failure: Option<String>,
}

impl<T: Clone> Secret<T> {
    /// The first reading must succeed. After a later failure, a secret that says who may call
    /// becomes `nobody`. Any other keeps its last value, since its file may be half replaced.
    pub(crate) fn new(
        nobody: Option<T>,
        read: impl Fn() -> Result<T, String> + Send + Sync + 'static,
    ) -> Result<Self, String> {
        let last = Mutex::new(LastSecret { value: read()?, at: Instant::now(), failure: None });
        Ok(Self { source: Arc::new(read), nobody, last })
    }

    /// The value as it was at most a second ago.
    pub(crate) fn recent(&self) -> T {
        self.no_older_than(FRESH_FOR)
    }

    /// The value as it is now.
    pub(crate) fn current(&self) -> T {
        self.no_older_than(Duration::ZERO)
    }

    fn no_older_than(&self, age: Duration) -> T {
        let last = &mut *self.last.lock();
        if last.failure.is_some() || last.at.elapsed() >= age {
            last.at = Instant::now();
            match (self.source)() {
                Ok(value) => (last.value, last.failure) = (value, None),
                Err(cause) if last.failure.as_ref() == Some(&cause) => {}
                Err(cause) => {
                    if let Some(nobody) = &self.nobody {
                        tracing::error!(cause, "cannot read who may call; nobody is let in");
                        last.value = nobody.clone();
                    } else {
                        tracing::warn!(cause, "cannot read a secret; the old one stays in use");
                    }
                    last.failure = Some(cause);
                }
            }
        }
        last.value.clone()
    }
}
