//! An allowance whose use a test can read.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_rules::{Fault, FaultKind};
use perfectplay_search::{Allowance, Budget, Cancel, STEPS_PER_PAUSE, Stop};

pub(crate) struct Limited {
    pub(crate) allowance: Arc<Allowance>,
    steps: u64,
}

impl Limited {
    pub(crate) fn new(most_bytes: usize, most_pauses: usize) -> Arc<Self> {
        let allowance = Allowance::new(
            &Budget::for_one(most_bytes),
            Duration::MAX,
            Arc::new(Cancel::default()),
        );
        allowance.set_fuel((most_pauses * STEPS_PER_PAUSE) as u64);
        Self::of(allowance)
    }

    pub(crate) fn of(allowance: Arc<Allowance>) -> Arc<Self> {
        Arc::new(Self { steps: allowance.fuel(), allowance })
    }

    pub(crate) fn held(&self) -> usize {
        self.allowance.budget().used()
    }

    pub(crate) fn pauses(&self) -> usize {
        (self.steps - self.allowance.fuel()) as usize / STEPS_PER_PAUSE
    }
}

/// The message of a fault, in which the allowance's own are short.
pub(crate) fn cause(fault: &Fault) -> &str {
    match fault.kind() {
        FaultKind::Stopped(Stop::PastOwnBudget(_)) => "out of memory",
        FaultKind::Stopped(Stop::OutOfFuel) => "out of time",
        _ => fault.message(),
    }
}
