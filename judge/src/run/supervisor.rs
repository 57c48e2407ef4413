//! The process that watches one run.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use sysinfo::{MemoryRefreshKind, System};
use tempfile::TempDir;

use super::meter::{DelayMeter, MemoryMeter};
use super::process_tree::ProcessTree;
use super::protocol::{Ending, Notice, RunRequest, RunResult};
use super::stderr::Stderr;
use super::{complaints, machine};
use crate::files::{scratch_error, scratch_file};
use crate::finding::Usage;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const DELAY_INTERVAL: Duration = Duration::from_millis(50);
/// A peak up to this may be that of our own pages, which a program starts from.
const STARTING_MEMORY: u64 = 3 << 20;
/// A run that waits for cores is given up at this many times its limit.
const MOST_SLOWDOWN: u32 = 20;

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
    let stderr = scratch_file()?;
    let folder =
        settings.has_fresh_folder.then(tempfile::tempdir).transpose().map_err(scratch_error)?;

    let (path, arguments) = request.program.words(folder.is_some());
    let mut command = Command::new(path);
    command.args(arguments).stderr(stderr.try_clone()?);
    if let Some(folder) = &folder {
        command.current_dir(folder).env("TMPDIR", folder.path());
        request.program.link_into(folder.path()).map_err(scratch_error)?;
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
    let mut watch = WatchedRun {
        request,
        grader,
        outputs: [&stdout, &stderr],
        started: Instant::now(),
        memory: MemoryMeter::default(),
        delay: DelayMeter::default(),
        next_delay_sample: DELAY_INTERVAL,
    };
    send(grader, &Notice::Started(child.id() as i32))?;

    let (ending, usage) = watch.until_ended(tree, child)?;
    let mut outcome =
        RunResult { ending, usage, delay: watch.delay.delay(), stderr: Stderr::read(&stderr)? };
    if let Some(shortage) = machine::shortage(settings, &outcome) {
        outcome.ending = Ending::Unfair(shortage);
    } else if let Some(line) =
        complaint(request, folder.as_ref().map(TempDir::path), &outcome, &stdout)
    {
        outcome.ending = Ending::Excused(line);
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
    Some(format!("{} could not do its work: {line}", request.program.path))
}

struct WatchedRun<'a> {
    request: &'a RunRequest,
    grader: &'a UnixStream,
    outputs: [&'a fs::File; 2],
    started: Instant,
    memory: MemoryMeter,
    delay: DelayMeter,
    next_delay_sample: Duration,
}

impl WatchedRun<'_> {
    /// It polls, since a thread to wait on is one more thing that a strained machine may refuse.
    fn until_ended(
        &mut self,
        mut tree: ProcessTree,
        mut child: Child,
    ) -> io::Result<(Ending, Usage)> {
        self.grader.set_nonblocking(true)?;
        let mut next_sample = SAMPLE_INTERVAL;
        let (ending, time) = loop {
            let (status, time) = (child.try_wait()?, self.started.elapsed());
            if let Some(status) = status {
                let killed = || Ending::Killed(status.signal().unwrap_or(0));
                break (status.code().map_or_else(killed, Ending::Exited), time);
            }
            if time >= next_sample {
                next_sample = time + SAMPLE_INTERVAL;
                if let Some(ending) = self.sample(&mut tree, time)? {
                    break (ending, time);
                }
            }
            // Short sleeps at first time a short run closely.
            thread::sleep((time / 16).clamp(Duration::from_micros(100), SAMPLE_INTERVAL));
        };
        drop(tree);

        // Sampling misses short peaks; the kernel knows that of the largest process.
        let children = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let peak = children.max_rss() as u64 * if cfg!(target_os = "macos") { 1 } else { 1_024 };
        let memory = if peak > STARTING_MEMORY {
            self.memory.peak.max(peak)
        } else if self.memory.peak > 0 {
            self.memory.peak
        } else {
            // Too short for a sample, the run has only this bound, which must not fail it.
            peak.min(self.request.settings.memory)
        };
        let cpu = (children.user_time() + children.system_time()).num_microseconds() as u64;
        let usage = Usage { time, cpu: Duration::from_micros(cpu), memory };
        Ok((self.excess(time, memory)?.unwrap_or(ending), usage))
    }

    fn sample(&mut self, tree: &mut ProcessTree, time: Duration) -> io::Result<Option<Ending>> {
        let is_grader_waiting = self
            .grader
            .read(&mut [0])
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        if !is_grader_waiting {
            return Ok(Some(Ending::Stopped));
        }
        self.memory.sample(tree);
        if self.request.is_alone {
            // Short-lived children wait for cores too.
            tree.scan();
        }
        if self.request.is_alone || time >= self.next_delay_sample || self.is_out_of_time(time) {
            self.next_delay_sample = time + DELAY_INTERVAL;
            self.delay.sample(tree, time);
        }
        self.excess(time, self.memory.peak)
    }

    fn is_out_of_time(&self, time: Duration) -> bool {
        let excused = if self.request.is_alone { self.delay.delay() } else { None };
        time > self.request.settings.time + excused.unwrap_or_default()
    }

    fn excess(&self, time: Duration, memory: u64) -> io::Result<Option<Ending>> {
        let (limits, [stdout, stderr]) = (&self.request.settings, self.outputs);
        Ok(if memory > limits.memory {
            Some(Ending::MemoryLimit)
        } else if stdout.metadata()?.len().saturating_add(stderr.metadata()?.len()) > limits.output
        {
            Some(Ending::OutputLimit)
        } else if self.is_out_of_time(time) {
            Some(Ending::TimeLimit)
        } else if time > limits.time * MOST_SLOWDOWN {
            Some(Ending::Unfair("the machine is too busy to give the run its time".to_owned()))
        } else {
            None
        })
    }
}
