//! The transposition table of one game, which all workers share.
//!
//! It is evicted whole, and only while no search uses it. A search that lost entries halfway could
//! take exponential time.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use crate::sweep::SharedSweep;
use crate::values::Values;
use crate::{Allowance, Stop, Traffic};

/// All that searches have found out about one game.
pub struct Table {
    pub(crate) values: Values,
    pub(crate) sweep: SharedSweep,
}

impl Table {
    /// An empty table, which counts its use in `traffic`. It also pays for `key_bytes` of its owner's.
    pub fn new(
        traffic: &Arc<Traffic>,
        key_bytes: usize,
        allowance: &Allowance,
    ) -> Result<Self, Stop> {
        let reservation = allowance.reserve(Values::EMPTY_BYTES + key_bytes)?;
        Ok(Self {
            values: Values::new(Arc::clone(traffic), reservation),
            sweep: SharedSweep::default(),
        })
    }

    /// Whether no search has left anything in it.
    pub fn is_empty(&self) -> bool {
        self.values.counts.entries.load(Relaxed) == 0
    }
}
