//! Runs the parts of a rules file that belong to the client: its top level, `cases` and `SUBTASKS`.

use std::convert::Infallible;
use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};

use parking_lot::Mutex;
use perfectplay_rules::{Allowance, Fallible, Fault, FaultKind};

use super::store::{LONGEST_OPERATION, out_of_time};

const MOST_BYTES: usize = 1 << 30;

/// Bounds the memory of rules that run outside a solver, and the time between two signs of progress.
pub(super) struct LocalAllowance {
    held: AtomicUsize,
    longest_time: Duration,
    /// When the rules first paused after their last progress.
    first_pause: Mutex<Option<Instant>>,
    has_progressed: AtomicBool,
}

impl LocalAllowance {
    pub(super) fn new(longest_time: Duration) -> Arc<Self> {
        Arc::new(Self {
            held: AtomicUsize::new(0),
            longest_time,
            first_pause: Mutex::new(None),
            has_progressed: AtomicBool::new(false),
        })
    }

    #[inline]
    pub(super) fn note_progress(&self) {
        self.has_progressed.store(true, Relaxed);
    }
}

impl Allowance for LocalAllowance {
    fn take(&self, bytes: usize) -> Fallible<()> {
        let add = |held: usize| held.checked_add(bytes).filter(|&total| total <= MOST_BYTES);
        match self.held.try_update(Relaxed, Relaxed, add) {
            Ok(_) => Ok(()),
            Err(_) => Err(Fault::of_kind(FaultKind::Memory, "this needs more than 1 GiB")),
        }
    }

    fn give_back(&self, bytes: usize) {
        self.held.fetch_sub(bytes, Relaxed);
    }

    fn may_continue(&self) -> Fallible<()> {
        let mut first_pause = self.first_pause.lock();
        if self.has_progressed.swap(false, Relaxed) {
            *first_pause = None;
        }
        if first_pause.get_or_insert_with(Instant::now).elapsed() > self.longest_time {
            return Err(out_of_time(self.longest_time));
        }
        Ok(())
    }

    fn longest_operation(&self) -> i64 {
        LONGEST_OPERATION
    }
}

/// Runs `work` to its end on this thread.
#[inline]
pub(super) fn finish<T>(work: impl Future<Output = T>) -> T {
    let Ok(result) = try_finish(work, || Ok::<(), Infallible>(()));
    result
}

/// The same, unless `at_pause` fails first.
#[inline]
pub(super) fn try_finish<T, E>(
    work: impl Future<Output = T>,
    mut at_pause: impl FnMut() -> Result<(), E>,
) -> Result<T, E> {
    let mut work = pin!(work);
    loop {
        match work.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            Poll::Ready(result) => return Ok(result),
            Poll::Pending => at_pause()?,
        }
    }
}
