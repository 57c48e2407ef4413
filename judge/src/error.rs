//! Why the judge stops before it has a result.

use std::io;

/// A fault that ends the whole job. A fault of one test is a [`Finding`](crate::Finding) instead.
#[derive(Debug, thiserror::Error)]
pub enum JudgeError {
    /// The user asked to stop.
    #[error("interrupted")]
    Interrupted,
    /// The job cannot be done as it was asked for.
    #[error("{0}")]
    Usage(String),
    /// The machine refuses to start a thread.
    #[error("cannot start a thread (ulimit -u): {0}")]
    NoThreads(io::Error),
}
