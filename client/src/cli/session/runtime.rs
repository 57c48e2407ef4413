//! Starts the Tokio runtime of a command.

use std::io;

use perfectplay_judge::Halt;
use tokio::runtime::{self, Handle};

/// A runtime that the process does not wait for: work that nobody wants ends with it.
pub(crate) fn start_runtime(io_threads: usize, workers: usize) -> Result<Handle, Halt> {
    let mut builder = runtime::Builder::new_multi_thread();
    // Both lanes' workers, and some for planning batches and resolving names.
    builder.worker_threads(io_threads).max_blocking_threads(2 * workers + 16).enable_all();
    let runtime = builder.build().map_err(cannot_start)?;
    Ok(Box::leak(Box::new(runtime)).handle().clone())
}

pub(crate) fn cannot_start(error: io::Error) -> Halt {
    Halt::Service(format!("cannot start: {error}"))
}
