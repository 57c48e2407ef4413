//! The sweep of one game, as its workers share it.

use std::sync::atomic::AtomicU64;

use parking_lot::RwLock;

use super::Sweep;

/// The sweep of one game, which its workers take turns to extend. No lock is held across a pause.
#[derive(Default)]
pub(crate) struct SharedSweep {
    pub(crate) sweep: RwLock<Option<Box<Sweep>>>,
    /// The steps that searches have taken.
    pub(crate) effort: AtomicU64,
    /// The effort from which on it is worth looking for a shape, or for a wider one.
    pub(crate) effort_for_shape: AtomicU64,
}
