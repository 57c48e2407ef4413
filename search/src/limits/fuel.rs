//! Counts steps where the work is done, and tells the allowance of them now and then.

use std::cell::Cell;
use std::sync::Arc;

use super::{Allowance, Stop};

/// The work between two pauses. A step is about one instruction of rules: a few nanoseconds.
pub const STEPS_PER_PAUSE: usize = 50_000;

/// The steps of one piece of work.
#[derive(Clone)]
pub struct Fuel {
    /// The steps until the next pause. An operation that is under way takes it below zero.
    left: Cell<i64>,
    reported: Cell<u64>,
    allowance: Arc<Allowance>,
}

impl Fuel {
    const FULL: i64 = STEPS_PER_PAUSE as i64;

    /// No step has been taken yet.
    pub fn new(allowance: &Arc<Allowance>) -> Self {
        Self { left: Self::FULL.into(), reported: 0.into(), allowance: Arc::clone(allowance) }
    }

    /// Who limits the work.
    pub fn allowance(&self) -> &Arc<Allowance> {
        &self.allowance
    }

    /// Counts work that has a small bound.
    #[inline]
    pub fn count(&self, steps: usize) {
        self.left.set(self.left.get() - steps as i64);
    }

    /// Counts work before it is done. A long operation pauses here, and a pause stays due after it.
    #[inline]
    pub fn spend(&self, steps: usize) -> Result<(), Stop> {
        self.count(steps);
        if self.left.get() < -Self::FULL { self.report(0) } else { Ok(()) }
    }

    /// Whether it is time for [`Fuel::pause`].
    #[inline]
    pub fn is_pause_due(&self) -> bool {
        self.left.get() <= 0
    }

    /// Lets the allowance stop the work, or hold it up.
    pub fn pause(&self) -> Result<(), Stop> {
        self.report(Self::FULL)
    }

    /// All steps so far.
    pub fn used(&self) -> u64 {
        self.reported.get() + (Self::FULL - self.left.get()) as u64
    }

    #[cold]
    fn report(&self, left: i64) -> Result<(), Stop> {
        let steps = (left - self.left.replace(left)) as u64;
        self.reported.set(self.reported.get() + steps);
        self.allowance.pause(steps)
    }
}
