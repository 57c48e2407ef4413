//! An allowance that keeps count, and a way to run futures to their end.

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::task::{Context, Poll, Waker};

use perfectplay_rules::{Allowance, Fallible, Fault, FaultKind, STEPS_PER_POLL};

pub(crate) struct Budget {
    most_bytes: usize,
    most_pauses: usize,
    held: AtomicUsize,
    pauses: AtomicUsize,
}

impl Budget {
    pub(crate) fn new(most_bytes: usize, most_pauses: usize) -> Arc<Self> {
        Arc::new(Self { most_bytes, most_pauses, held: 0.into(), pauses: 0.into() })
    }

    pub(crate) fn held(&self) -> usize {
        self.held.load(Relaxed)
    }

    pub(crate) fn pauses(&self) -> usize {
        self.pauses.load(Relaxed)
    }
}

impl Allowance for Budget {
    fn take(&self, bytes: usize) -> Fallible<()> {
        if bytes > self.most_bytes - self.held() {
            return Err(Fault::of_kind(FaultKind::Memory, "out of memory"));
        }
        self.held.fetch_add(bytes, Relaxed);
        Ok(())
    }

    fn give_back(&self, bytes: usize) {
        assert!(self.held.fetch_sub(bytes, Relaxed) >= bytes, "more is returned than was taken");
    }

    fn may_continue(&self) -> Fallible<()> {
        if self.pauses.fetch_add(1, Relaxed) >= self.most_pauses {
            return Err(Fault::limit("out of time"));
        }
        Ok(())
    }

    fn longest_operation(&self) -> i64 {
        self.most_pauses as i64 * STEPS_PER_POLL
    }
}

pub(crate) fn finish<T>(future: impl Future<Output = T>) -> T {
    let mut future = pin!(future);
    loop {
        if let Poll::Ready(result) = future.as_mut().poll(&mut Context::from_waker(Waker::noop())) {
            return result;
        }
    }
}
