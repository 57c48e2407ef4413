//! What the grader and a supervisor tell each other, as lines of JSON.
//!
//! The supervisor's standard input and output are the files that the program is to have. Its
//! standard error is a socket: it reads a [`RunRequest`] there, writes [`Notice`]s, and ends the
//! run when the grader closes its end. In a dialogue, they also tell each other who is at work: see
//! [`Part`].
//!
//! Paths are `OsString`s, since those need not be UTF-8.

use std::ffi::OsString;
use std::io::{self, Write};
use std::os::unix::net::UnixStream;

use serde::{Deserialize, Serialize};

use super::RunLimits;
use super::sandbox::Reach;
use super::stderr::Stderr;
use crate::verdict::Usage;

/// The argument that makes this binary a supervisor.
pub(super) const SUPERVISE: &str = "--supervise-run";
/// The argument that makes this binary succeed only if it may not read the file named next.
pub(super) const EXPECT_DENIAL: &str = "--expect-denial";

#[derive(Serialize, Deserialize)]
pub(super) struct RunRequest {
    /// The program's path, and its arguments.
    pub(super) words: Vec<OsString>,
    /// Where it starts and may write. Without one it shares the grader's, and has no sandbox.
    pub(super) folder: Option<OsString>,
    /// The folder of all the grader's runs and builds, to remove if the grader is killed.
    pub(super) scratch: OsString,
    /// Files and folders that it finds there: where each is, and its path in `folder`.
    pub(super) given: Vec<(OsString, OsString)>,
    pub(super) limits: RunLimits,
    /// What it may read, if it is in a sandbox.
    pub(super) reach: Option<Reach>,
    /// Whether standard error goes to standard output.
    pub(super) merges_outputs: bool,
    /// Its part in a dialogue, if it is in one.
    pub(super) part: Option<Part>,
    /// The start of the paths in its messages, which its author does not know them by.
    pub(super) hidden_prefix: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) enum Part {
    /// Every few milliseconds the grader sends a byte: 0 if the judge waits for the program, and
    /// otherwise the milliseconds for which it has been thinking.
    Contestant,
    /// The supervisor sends an empty line whenever it finds the program at work.
    Judge,
}

#[derive(Serialize, Deserialize)]
pub(super) enum Notice {
    /// The program's process group, so that the grader can end it if the supervisor dies.
    Started(i32),
    Ended(RunResult),
    /// The program could not start, or did not get what it is due, for this cause.
    Unfair(String),
}

#[derive(Serialize, Deserialize)]
pub(super) struct RunResult {
    pub(super) ending: Ending,
    pub(super) usage: Usage,
    pub(super) stderr: Stderr,
}

/// How a run ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Ending {
    /// With this exit status.
    Exited(i32),
    /// By this signal.
    Killed(i32),
    TimeLimit,
    WallTimeLimit,
    /// It and its judge have waited for each other.
    Deadlock,
    MemoryLimit,
    OutputLimit,
    ProcessLimit,
    /// The grader closed its socket.
    Stopped,
}

pub(super) fn send(mut socket: &UnixStream, message: &impl Serialize) -> io::Result<()> {
    socket.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())
}
