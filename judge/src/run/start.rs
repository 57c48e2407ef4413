//! Turns a copy of the supervisor into the program.
//!
//! `Command` cannot confine a child without `unsafe`. It would also start the child's peak of
//! memory at all of ours, where after a `fork` it starts at the pages that the copy touches.

use std::convert::Infallible;
use std::ffi::{CString, OsString};
use std::io::{self, Write};
use std::os::unix::ffi::OsStringExt;
use std::path::Path;
use std::{env, fs, process};

use fork::Fork;
use nix::sys::resource::{Resource, UsageWho, getrlimit, setrlimit};
use nix::unistd::{Pid, dup2_stderr, execv, setpgid};

use super::processes::ProcessTree;
use super::protocol::RunRequest;
use super::sandbox;
use super::watch::kernel_usage;
use crate::files::text_of;

/// Starts the program as the leader of a new process group. The caller must have only one thread.
/// Also returns the bytes of ours that the kernel counts into the program's peak of memory.
pub(super) fn start(request: &RunRequest, stderr: &fs::File) -> io::Result<(ProcessTree, u64)> {
    let cannot_start = |cause: String| {
        io::Error::other(format!("cannot start {}: {cause}", text_of(&request.words[0])))
    };
    // The pipe closes by itself once the program runs.
    let (said, mut writer) = io::pipe()?;
    match fork::fork().map_err(|error| cannot_start(error.to_string()))? {
        Fork::Child => {
            let Err(error) = become_program(request, stderr, &mut writer);
            let _ = write!(writer, "{error}");
            process::exit(1)
        }
        Fork::Parent(child) => {
            drop(writer);
            let tree = ProcessTree::of(Pid::from_raw(child));
            let said = io::read_to_string(said)?;
            match said.split_once('\n').unwrap_or(("", &said)) {
                (peak, "") => Ok((tree, peak.parse().unwrap_or(0))),
                (_, cause) => Err(cannot_start(cause.to_owned())),
            }
        }
    }
}

fn become_program(
    request: &RunRequest,
    stderr: &fs::File,
    parent: &mut impl Write,
) -> io::Result<Infallible> {
    setpgid(Pid::from_raw(0), Pid::from_raw(0))?;
    dup2_stderr(stderr)?;
    // The grader's shell may have left files open, which a sandbox would not take back.
    close_fds::set_fds_cloexec(3, &[]);
    sigpipe::reset();
    lower(Resource::RLIMIT_CORE, 0)?;
    let mut words = request.words.clone();
    if let Some(folder) = request.folder.as_deref().map(Path::new) {
        env::set_current_dir(folder)?;
        if let Some(reach) = &request.reach {
            // One byte more than the limit shows that the limit was passed.
            lower(Resource::RLIMIT_FSIZE, request.limits.output.saturating_add(1))?;
            words.splice(..0, sandbox::enter(reach, folder)?);
        }
    }
    let words = words.into_iter().map(OsString::into_vec).map(CString::new);
    let words = words.collect::<Result<Vec<_>, _>>()?;
    // A first allocation or call can map megabytes at once. So the last steps are rehearsed, on a
    // path that cannot exist, and the real ones touch no page that the figure lacks.
    parent.write_all(b"0")?; // A leading zero leaves the figure as it is.
    let Err(_) = execv(c"", &words);
    writeln!(parent, "{}", kernel_usage(UsageWho::RUSAGE_SELF)?.1)?;
    Ok(execv(&words[0], &words)?)
}

fn lower(resource: Resource, most: u64) -> io::Result<()> {
    let most = most.min(getrlimit(resource)?.1);
    Ok(setrlimit(resource, most, most)?)
}
