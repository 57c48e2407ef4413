//! When one stage of a stress test must end.

use std::cell::Cell;
use std::time::{Duration, Instant};

use crate::Oracle;

pub(super) struct StageTimer<'a> {
    oracle: &'a dyn Oracle,
    end: Cell<Option<Instant>>,
}

impl<'a> StageTimer<'a> {
    /// At first only the user's interruption ends it.
    pub(super) fn new(oracle: &'a dyn Oracle) -> Self {
        Self { oracle, end: Cell::new(None) }
    }

    /// Starts a stage that may take `time`.
    pub(super) fn allow(&self, time: Duration) {
        self.end.set(Some(Instant::now() + time));
    }

    pub(super) fn end(&self) -> Option<Instant> {
        self.end.get()
    }

    pub(super) fn has_time(&self) -> bool {
        !self.oracle.is_interrupted() && self.end().is_none_or(|end| Instant::now() < end)
    }
}
