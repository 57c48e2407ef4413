//! The process that starts one run, and tells the grader how it ended.

use std::ffi::OsString;
use std::fs;
use std::io::{self, BufRead, BufReader};
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::path::Path;

use super::machine::MachineState;
use super::protocol::{EXPECT_DENIAL, Notice, RunRequest, RunResult, SUPERVISE, send};
use super::start::start;
use super::stderr::Stderr;
use super::watch::RunWatch;
use super::{folder, processes};
use crate::files::{scratch_error, scratch_file};

/// If the grader has started this binary with these `arguments` as a helper, does that job and
/// returns whether it went well. It must be called before any thread starts.
pub fn run_as_helper(arguments: &[OsString]) -> Option<bool> {
    match arguments {
        [job] if job == SUPERVISE => Some(supervise().is_ok()),
        [job, path] if job == EXPECT_DENIAL => {
            Some(fs::read(path).is_err_and(|error| error.kind() == io::ErrorKind::PermissionDenied))
        }
        _ => None,
    }
}

fn supervise() -> io::Result<()> {
    let (grader, mut line) =
        (UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?), String::new());
    BufReader::new(&grader).read_line(&mut line)?;
    let request: RunRequest = serde_json::from_str(&line)?;
    let notice = match run(&request, &grader) {
        Ok(result) => Notice::Ended(result),
        Err(cause) => Notice::Unfair(cause.to_string()),
    };
    grader.set_nonblocking(false)?;
    send(&grader, &notice).inspect_err(|_| folder::remove(request.scratch.as_ref()))
}

fn run(request: &RunRequest, grader: &UnixStream) -> io::Result<RunResult> {
    let machine = MachineState::prepare(request.limits)?;
    let stdout = fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let stderr = if request.merges_outputs { None } else { Some(scratch_file()?) };
    let folder = request.folder.as_deref().map(Path::new);
    if let Some(folder) = folder {
        for (original, name) in &request.given {
            let is_own = Path::new(original).starts_with(&request.scratch);
            folder::give(folder, original.as_ref(), name.as_ref(), is_own)
                .map_err(scratch_error)?;
        }
    }
    let mut watch = RunWatch::new(request, grader, [Some(&stdout), stderr.as_ref()], folder);
    processes::adopt_orphans()?;
    let (tree, starting_memory) = start(request, stderr.as_ref().unwrap_or(&stdout))?;
    send(grader, &Notice::Started(tree.leader().as_raw()))?;

    let (ending, usage) = watch.until_ended(tree, starting_memory)?;
    let stderr = stderr.as_ref().map(|file| Stderr::read(file, request.hidden_prefix.as_deref()));
    let result = RunResult { ending, usage, stderr: stderr.transpose()?.unwrap_or_default() };
    match machine.shortage(&result, watch.written()?) {
        Some(shortage) => Err(io::Error::other(shortage)),
        None => Ok(result),
    }
}
