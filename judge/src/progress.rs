//! How far the judge has come, for a progress bar to show.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use parking_lot::Mutex;

/// The judge writes it, and any thread may read it.
#[derive(Default)]
pub struct Progress(Mutex<Stage>);

#[derive(Default)]
pub(crate) enum Stage {
    #[default]
    Idle,
    Solving(Arc<RowCounts>),
    Counted(Measure),
}

/// Work that is outstanding.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Measure {
    /// What is counted, in the plural.
    pub unit: &'static str,
    /// How many are done.
    pub done: u64,
    /// How many there are, if that can be told.
    pub total: Option<u64>,
}

impl Progress {
    pub(crate) fn set(&self, stage: Stage) {
        *self.0.lock() = stage;
    }

    /// Notes that `done` of `total` are done.
    pub fn count(&self, unit: &'static str, done: usize, total: Option<usize>) {
        let (done, total) = (done as u64, total.map(|total| total as u64));
        self.set(Stage::Counted(Measure { unit, done, total }));
    }

    /// Nothing while no work is outstanding.
    pub fn measure(&self) -> Option<Measure> {
        match *self.0.lock() {
            Stage::Idle => None,
            Stage::Solving(ref counts) => counts.measure(),
            Stage::Counted(measure) => Some(measure),
        }
    }
}

/// How much of the inputs has been read, and how much answered.
#[derive(Default)]
pub(crate) struct RowCounts {
    /// 0 if it is unknown.
    pub(crate) total_bytes: AtomicU64,
    pub(crate) read_bytes: AtomicU64,
    pub(crate) buffered_bytes: AtomicU64,
    pub(crate) read_rows: AtomicU64,
    pub(crate) has_ended: AtomicBool,
    pub(crate) done_rows: AtomicU64,
}

impl RowCounts {
    /// The total is a guess that the bytes to come are like those so far.
    fn measure(&self) -> Option<Measure> {
        let (read, done) = (self.read_rows.load(Relaxed), self.done_rows.load(Relaxed));
        let parsed_bytes =
            self.read_bytes.load(Relaxed).saturating_sub(self.buffered_bytes.load(Relaxed));
        let total = match self.total_bytes.load(Relaxed) {
            _ if self.has_ended.load(Relaxed) => Some(read),
            0 => None,
            bytes => {
                Some(read.max((read as f64 * bytes as f64 / parsed_bytes.max(1) as f64) as u64))
            }
        };
        if done < total.unwrap_or(read) {
            Some(Measure { unit: "positions", done, total })
        } else {
            None
        }
    }
}
