//! What the grader and a supervisor tell each other.
//!
//! The supervisor gets a [`RunRequest`] as an argument. Its standard input and output are the files
//! that the program is to have. Its standard error is a socket: it writes a [`Notice`] a line
//! there, and ends the run when the grader closes its end.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::stderr::Stderr;
use super::{NamedFiles, Program};
use crate::verdict::Usage;

/// The first argument that makes this binary call [`supervise`](super::supervise) with its second.
pub const SUPERVISE: &str = "--supervise-run";

/// What one run may take, and where it happens.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct RunSettings {
    /// By the wall clock.
    pub time: Duration,
    /// Resident bytes, of all its processes together.
    pub memory: u64,
    /// Bytes on standard output and standard error together.
    pub output: u64,
    /// Whether it gets an empty folder of its own instead of the current one.
    pub has_fresh_folder: bool,
    /// The files that take the place of standard input and output. They need a fresh folder.
    pub files: NamedFiles,
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunRequest {
    pub(super) program: Program,
    pub(super) settings: RunSettings,
    /// No other run goes on, so any wait for a core is down to the machine and does not count.
    pub(super) is_alone: bool,
    /// It runs in the folder of its source, and all its words go to standard output.
    pub(super) is_compiler: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    /// The program's process group, so that the grader can end it if the supervisor dies.
    Started(i32),
    Ended(RunResult),
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunResult {
    pub(super) ending: Ending,
    pub(super) usage: Usage,
    /// How much time it lost in waiting for a core, if this system tells.
    pub(super) delay: Option<Duration>,
    pub(super) stderr: Stderr,
}

/// How a run ended.
#[derive(Serialize, Deserialize)]
pub(super) enum Ending {
    /// With this exit status.
    Exited(i32),
    /// By this signal.
    Killed(i32),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    /// It exited well, but did not write the file of this name.
    NoOutputFile(String),
    /// The grader closed its socket.
    Stopped,
    /// It could not start, or did not get what it is due, for this cause.
    Unfair(String),
    /// It failed with these words, which show that its author is not at fault.
    Excused(String),
}

impl RunResult {
    pub(super) fn unfair(cause: String) -> Self {
        Self {
            ending: Ending::Unfair(cause),
            usage: Usage::default(),
            delay: None,
            stderr: Stderr::default(),
        }
    }
}
