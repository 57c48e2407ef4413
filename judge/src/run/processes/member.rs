//! What is known of a run's processes, and how many it may have.

use std::time::Duration;

use nix::unistd::Pid;

/// A list of a run's processes may stop just past this many, so that a flood of them ends quickly.
pub(crate) const MOST_PROCESSES: usize = 128;
pub(crate) const MOST_THREADS: usize = 1_024;

/// One process at one moment. What a system does not tell errs in the program's favour.
pub(crate) struct ProcessSnapshot {
    pub(crate) pid: Pid,
    pub(crate) threads: usize,
    pub(crate) resident_bytes: u64,
    pub(crate) cpu: Duration,
    /// That of the children which it has waited for.
    pub(crate) children_cpu: Duration,
    /// Whether a thread is on a core, or in the queue for one.
    pub(crate) wants_core: bool,
    /// The size of its open files that have no name, beside the standard streams.
    pub(crate) unnamed_bytes: u64,
}

/// What a thread waits for.
#[cfg_attr(not(target_os = "linux"), expect(dead_code, reason = "only Linux tells"))]
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Wait {
    Clock,
    /// Something to read.
    Pipe,
    Child,
    Unknown,
}
