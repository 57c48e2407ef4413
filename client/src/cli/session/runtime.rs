//! Starts the Tokio runtime of a command.

use tokio::runtime::{self, Handle};

use crate::cli::CommandError;

/// A runtime that the process does not wait for: work that nobody wants ends with it.
pub(crate) fn start_runtime(io_threads: usize, workers: usize) -> Result<Handle, CommandError> {
    let mut builder = runtime::Builder::new_multi_thread();
    // Both lanes' workers, and some for planning batches and resolving names.
    builder.worker_threads(io_threads).max_blocking_threads(2 * workers + 16).enable_all();
    let runtime = builder.build().map_err(CommandError::cannot_start)?;
    Ok(Box::leak(Box::new(runtime)).handle().clone())
}
