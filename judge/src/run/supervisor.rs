//! The process that starts one run, and tells the grader how it ended.

use std::fs;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use sysinfo::{MemoryRefreshKind, System};
use tempfile::TempDir;

use super::named_files::collect_output;
use super::process_tree::ProcessTree;
use super::protocol::{Ending, Notice, RunRequest, RunResult};
use super::stderr::Stderr;
use super::watch::WatchedRun;
use super::{complaints, machine};
use crate::files::{scratch_error, scratch_file, text_of};

/// Carries out a grader's request. The module `protocol` says how the two talk.
pub fn supervise(request: &str) -> io::Result<()> {
    let request: RunRequest = serde_json::from_str(request)?;
    let grader = UnixStream::from(io::stderr().as_fd().try_clone_to_owned()?);
    let outcome =
        run(&request, &grader).unwrap_or_else(|error| RunResult::unfair(error.to_string()));
    grader.set_nonblocking(false)?;
    send(&grader, &Notice::Ended(outcome))
}

fn send(mut grader: &UnixStream, message: &Notice) -> io::Result<()> {
    grader.write_all(format!("{}\n", serde_json::to_string(message)?).as_bytes())
}

fn run(request: &RunRequest, grader: &UnixStream) -> io::Result<RunResult> {
    let (settings, mut system) = (&request.settings, System::new().map_err(io::Error::other)?);
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    machine::lift_limits(settings, system.total_memory());
    let stdout = fs::File::from(io::stdout().as_fd().try_clone_to_owned()?);
    let stderr = if request.is_compiler { stdout.try_clone()? } else { scratch_file()? };
    let folder = if settings.has_fresh_folder {
        Some(tempfile::tempdir().map_err(scratch_error)?)
    } else {
        None
    };

    // A user's own command may name what is in the current folder.
    let left_for = folder.as_ref().map(TempDir::path).filter(|_| request.program.folder.is_none());
    let (path, arguments) = request.program.words(left_for.is_some());
    let mut command = Command::new(path);
    command.args(arguments).stderr(stderr.try_clone()?);
    let mut output_file = None;
    if let Some(folder) = &folder {
        command.current_dir(folder).env("TMPDIR", folder.path());
        settings.files.provide_input(folder.path(), &mut command).map_err(scratch_error)?;
        output_file = settings.files.output.as_ref().map(|name| folder.path().join(name));
    } else if let Some(folder) = &request.program.folder {
        command.current_dir(folder).env("TMPDIR", folder);
    }
    if let Some(folder) = left_for {
        request.program.link_into(folder).map_err(scratch_error)?;
    }
    // A child's peak of memory starts at that of the image that it replaces: with `posix_spawn` all
    // of ours, with `fork` only our few written pages. Setting a group makes `Command` fork. It
    // would then hand a file of an unknown format to the shell, so those go the usual way.
    if request.program.is_native() {
        command.gid(nix::unistd::getgid().as_raw());
    }
    let cannot_start =
        |error| io::Error::other(format!("cannot start {}: {error}", request.program.path));
    let (tree, child) = ProcessTree::spawn(&mut command, system).map_err(cannot_start)?;
    let mut watch = WatchedRun::new(request, grader, [&stdout, &stderr], output_file.as_deref());
    send(grader, &Notice::Started(child.id() as i32))?;

    let (ending, usage) = watch.until_ended(tree, child)?;
    let mut outcome = RunResult {
        ending,
        usage,
        delay: watch.delay(),
        stderr: Stderr::read(&stderr, &request.program)?,
    };
    if let Some(shortage) = machine::shortage(settings, &outcome) {
        outcome.ending = Ending::Unfair(shortage);
    } else if let Some(line) = complaint(request, left_for, &outcome, &stdout) {
        outcome.ending = Ending::Excused(line);
    } else if let (Ending::Exited(0), Some(path)) = (&outcome.ending, &output_file)
        && !collect_output(path, &stdout).map_err(scratch_error)?
    {
        outcome.ending = Ending::NoOutputFile(text_of(path.file_name().unwrap_or_default()));
    }
    Ok(outcome)
}

/// What a run that crashed said, if that shows its author not to be at fault.
fn complaint(
    request: &RunRequest,
    folder: Option<&Path>,
    outcome: &RunResult,
    stdout: &fs::File,
) -> Option<String> {
    let status = match outcome.ending {
        Ending::Exited(status) if status != 0 => Some(status),
        Ending::Killed(_) => None,
        _ => return None,
    };
    // Java reports on standard output that it cannot start.
    let mut start = [0; 200];
    let len = stdout.read_at(&mut start, 0).unwrap_or(0);
    let first_words = String::from_utf8_lossy(&start[..len]).trim().replace('\n', ": ");
    let lines = outcome.stderr.cause.iter().chain(&outcome.stderr.tail).chain([&first_words]);
    let line = complaints::find(&request.program, folder, status, &Vec::from_iter(lines))?;
    let cause = format!("{} could not do its work: {line}", request.program.path);
    Some(request.program.without_its_folder(&cause))
}
