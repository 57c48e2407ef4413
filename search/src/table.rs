//! The transposition table of one game, which all workers share.
//!
//! Its exact values are evicted together, and only while no search uses them. An exhaustive search
//! that lost entries halfway could take exponential time.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use crate::chance::Means;
use crate::dense::SharedArray;
use crate::fast::Pruning;
use crate::sweep::SharedSweep;
use crate::values::Values;
use crate::{Allowance, Forms, Stop, Traffic};

/// All that searches have found out about one game.
pub struct Table {
    pub(crate) values: Values,
    pub(crate) sweep: SharedSweep,
    pub(crate) array: SharedArray,
    pub(crate) pruning: OnceLock<Pruning>,
    /// The steps that plain searches have taken since a fast one last gave up.
    pub(crate) effort: AtomicU64,
    pub(crate) means: Means,
    /// Whether a score has not been an integer of 64 bits, so that later searches go straight to means.
    pub(crate) needs_fractions: AtomicBool,
    /// Conway's values. `values` holds their numbers.
    pub(crate) forms: Mutex<Forms>,
    /// Held during a large retrograde analysis, so that workers do not all do the same one.
    pub(crate) large_pass: Mutex<()>,
}

impl Table {
    /// An empty table, which counts its use in `traffic`. It also pays for `key_bytes` of its owner's.
    pub fn new(
        traffic: &Arc<Traffic>,
        key_bytes: usize,
        allowance: &Allowance,
    ) -> Result<Self, Stop> {
        let reservation = allowance.reserve(Values::EMPTY_BYTES + key_bytes)?;
        let values = Values::new(Arc::clone(traffic), reservation);
        let (sweep, means, needs_fractions, forms, large_pass) = Default::default();
        let (array, pruning, effort) = Default::default();
        Ok(Self {
            values,
            sweep,
            array,
            pruning,
            effort,
            means,
            needs_fractions,
            forms,
            large_pass,
        })
    }

    /// Whether no search has left anything in it.
    pub fn is_empty(&self) -> bool {
        self.values.counts.entries.load(Relaxed) == 0
    }
}
