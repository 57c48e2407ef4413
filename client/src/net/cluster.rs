//! The servers that a client works with.

use std::sync::Arc;
use std::time::Duration;

use perfectplay_problem::Method;

use super::{Capacity, Target};

/// Clones share their connections.
#[derive(Clone)]
pub(crate) struct Cluster {
    pub(crate) targets: Arc<[Target]>,
    pub(crate) capacity: Capacity,
    pub(crate) method: Method,
    /// How long to keep trying when no replica answers.
    pub(crate) retry_for: Duration,
}
