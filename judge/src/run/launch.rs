//! Starts a supervisor, and reads what it reports.

use std::io::{self, Read, Seek};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, fs};

use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use super::protocol::{Notice, RunRequest, RunResult, SUPERVISE};
use crate::files::{Kept, scratch_error, scratch_file};

const STOP_POLL: Duration = Duration::from_millis(50);

/// The outcome of a run, and what it wrote.
pub(super) fn supervised(
    request: &RunRequest,
    input: &Kept,
    is_stopped: &AtomicBool,
) -> io::Result<(RunResult, fs::File)> {
    // Each run has its own copy of the input, which it is free to spoil.
    let (mut stdin, mut stdout) = (scratch_file()?, scratch_file()?);
    io::copy(&mut input.reader(), &mut stdin).map_err(scratch_error)?;
    stdin.rewind()?;
    let start = || {
        let (ours, theirs) = UnixStream::pair()?;
        ours.set_read_timeout(Some(STOP_POLL))?;
        // In a group of its own, the supervisor outlives Ctrl-C and can clean up.
        let supervisor = Command::new(env::current_exe()?)
            .args([SUPERVISE, &serde_json::to_string(request)?])
            .stdin(stdin)
            .stdout(stdout.try_clone()?)
            .stderr(OwnedFd::from(theirs))
            .process_group(0)
            .spawn()?;
        io::Result::Ok((ours, supervisor))
    };
    let cannot_start =
        |error| io::Error::other(format!("cannot start {}: {error}", request.program.path));
    let (socket, mut supervisor) = start().map_err(cannot_start)?;
    let said = listen(socket, is_stopped);
    let status = supervisor.wait()?;
    stdout.rewind()?;

    let (mut group, mut other_words) = (None, String::new());
    for line in String::from_utf8_lossy(&said).lines() {
        match serde_json::from_str(line) {
            Ok(Notice::Started(id)) => group = Some(Pid::from_raw(id)),
            Ok(Notice::Ended(outcome)) => return Ok((outcome, stdout)),
            Err(_) => other_words.extend([" ", line]),
        }
    }
    if let Some(group) = group {
        let _ = killpg(group, Signal::SIGKILL);
    }
    let path = &request.program.path;
    Err(io::Error::other(format!(
        "the process that watched {path} ended early ({status}){other_words}"
    )))
}

/// All that a supervisor says until it ends.
fn listen(mut socket: UnixStream, is_stopped: &AtomicBool) -> Vec<u8> {
    let mut said = Vec::new();
    while socket
        .read_to_end(&mut said)
        .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
    {
        if is_stopped.load(Relaxed) {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }
    said
}
