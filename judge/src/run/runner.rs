//! Starts a supervisor for each run, and turns its outcome into a verdict.

use std::io::{self, Read, Seek};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::Command;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::time::Duration;
use std::{env, fs};

use bytesize::ByteSize;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use parking_lot::RwLock;
use perfectplay_solver::text::printable;

use super::folder_state::FolderState;
use super::protocol::{Ending, Message, Order, Outcome};
use super::{Program, RunSettings, SUPERVISE};
use crate::compare::compare;
use crate::files::{Kept, scratch_error, scratch_file, text_of};
use crate::truth::Truth;
use crate::{Finding, Verdict};

const STOP_POLL: Duration = Duration::from_millis(50);

/// Runs programs, until it is stopped.
pub struct Runner {
    settings: RunSettings,
    jobs: usize,
    is_stopped: AtomicBool,
    /// Runs share this lock, and one that must be alone takes all of it.
    machine: RwLock<()>,
    running: AtomicUsize,
    have_runs_overlapped: AtomicBool,
    /// The folder that the runs share, as it was before the first.
    folder: OnceLock<FolderState>,
    /// The first thing that the machine lacked.
    shortage: OnceLock<String>,
}

impl Runner {
    /// A runner for `jobs` runs at a time.
    pub fn new(settings: RunSettings, jobs: usize) -> Self {
        Self {
            settings,
            jobs,
            is_stopped: AtomicBool::new(false),
            machine: RwLock::new(()),
            running: AtomicUsize::new(0),
            have_runs_overlapped: AtomicBool::new(false),
            folder: OnceLock::new(),
            shortage: OnceLock::new(),
        }
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    /// Ends every run.
    pub(crate) fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    /// A warning if runs may have made each other fail, so that the failed ones must be repeated.
    pub(crate) fn interference(&self) -> Option<String> {
        if !self.have_runs_overlapped.load(Relaxed) {
            return None;
        }
        let remedy = "so those that failed were run again one at a time";
        let warning = match self.folder.get().and_then(FolderState::change) {
            Some(path) => format!(
                "{} was written to while parallel runs shared the current folder, {remedy}; \
                 --run-fresh-folder gives each run a folder of its own",
                text_of(path)
            ),
            None => format!("parallel runs lacked resources, {remedy}: {}", self.shortage.get()?),
        };
        Some(printable(&warning).into_owned())
    }

    /// The verdict on one run, or nothing if it was stopped.
    pub(crate) fn run(&self, program: &Program, input: &Kept, truth: &Truth) -> Option<Finding> {
        // The last line end is not needed.
        if truth.len() - 1 > self.settings.output {
            let cause = format!(
                "the right output alone is {} bytes, above --run-output-limit",
                truth.len()
            );
            return Some(Finding::new(Verdict::GraderError, cause));
        }
        if self.jobs > 1 && !self.settings.has_fresh_folder {
            self.folder.get_or_init(FolderState::of_current_folder);
        }
        let mut order =
            Order { program: program.clone(), settings: self.settings, is_alone: false };
        let finding = {
            let _shared = self.machine.read();
            self.have_runs_overlapped.fetch_or(self.running.fetch_add(1, Relaxed) > 0, Relaxed);
            let finding = self.attempt(&order, input, truth);
            self.running.fetch_sub(1, Relaxed);
            finding?
        };
        if !may_be_down_to_others(&finding) {
            return Some(finding);
        }
        order.is_alone = true;
        let _alone = self.machine.write();
        self.attempt(&order, input, truth)
    }

    fn attempt(&self, order: &Order, input: &Kept, truth: &Truth) -> Option<Finding> {
        if self.is_stopped.load(Relaxed) {
            return None;
        }
        let judged = self
            .supervised(order, input)
            .and_then(|(outcome, output)| self.verdict(&order.program, outcome, output, truth));
        judged.unwrap_or_else(|error| Some(Finding::new(Verdict::GraderError, error.to_string())))
    }

    /// The outcome of a run, and what it wrote.
    fn supervised(&self, order: &Order, input: &Kept) -> io::Result<(Outcome, fs::File)> {
        // Each run has its own copy of the input, which it is free to spoil.
        let (mut stdin, mut stdout) = (scratch_file()?, scratch_file()?);
        io::copy(&mut input.reader(), &mut stdin).map_err(scratch_error)?;
        stdin.rewind()?;
        let start = || {
            let (ours, theirs) = UnixStream::pair()?;
            ours.set_read_timeout(Some(STOP_POLL))?;
            // In a group of its own, the supervisor outlives Ctrl-C and can clean up.
            let supervisor = Command::new(env::current_exe()?)
                .args([SUPERVISE, &serde_json::to_string(order)?])
                .stdin(stdin)
                .stdout(stdout.try_clone()?)
                .stderr(OwnedFd::from(theirs))
                .process_group(0)
                .spawn()?;
            io::Result::Ok((ours, supervisor))
        };
        let cannot_start =
            |error| io::Error::other(format!("cannot start {}: {error}", order.program.path));
        let (socket, mut supervisor) = start().map_err(cannot_start)?;
        let said = self.listen(socket);
        let status = supervisor.wait()?;
        stdout.rewind()?;

        let (mut group, mut other_words) = (None, String::new());
        for line in String::from_utf8_lossy(&said).lines() {
            match serde_json::from_str(line) {
                Ok(Message::Started(id)) => group = Some(Pid::from_raw(id)),
                Ok(Message::Ended(outcome)) => return Ok((outcome, stdout)),
                Err(_) => other_words.extend([" ", line]),
            }
        }
        if let Some(group) = group {
            let _ = killpg(group, Signal::SIGKILL);
        }
        let path = &order.program.path;
        Err(io::Error::other(format!(
            "the process that watched {path} ended early ({status}){other_words}"
        )))
    }

    /// All that a supervisor says until it ends.
    fn listen(&self, mut socket: UnixStream) -> Vec<u8> {
        let mut said = Vec::new();
        while socket
            .read_to_end(&mut said)
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock)
        {
            if self.is_stopped.load(Relaxed) {
                let _ = socket.shutdown(Shutdown::Write);
            }
        }
        said
    }

    fn verdict(
        &self,
        program: &Program,
        Outcome { ending, usage, stderr }: Outcome,
        output: fs::File,
        truth: &Truth,
    ) -> io::Result<Option<Finding>> {
        let RunSettings { time, memory, output: output_limit, .. } = self.settings;
        let cause = stderr.cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        let (verdict, message) = match ending {
            Ending::Stopped => return Ok(None),
            Ending::Unfair(shortage) => {
                self.shortage.get_or_init(|| shortage.clone());
                return Ok(Some(Finding::new(Verdict::GraderError, shortage)));
            }
            Ending::Exited(0) => (Verdict::Ok, String::new()),
            Ending::Exited(status)
                if program.was_never_reached(status, &stderr.tail.join("\n")) =>
            {
                (
                    Verdict::GraderError,
                    format!("the command of {} cannot start{cause}", program.path),
                )
            }
            Ending::Exited(status) => {
                (Verdict::RuntimeError, format!("exited with status {status}{cause}"))
            }
            Ending::Killed(number) => {
                let signal = Signal::try_from(number)
                    .map_or(format!("signal {number}"), |signal| signal.to_string());
                (Verdict::RuntimeError, format!("killed by {signal}{cause}"))
            }
            Ending::TimeLimit => {
                (Verdict::TimeLimit, format!("ran for over {time:?} (--run-time-limit)"))
            }
            Ending::MemoryLimit => (
                Verdict::MemoryLimit,
                format!("took over {} (--run-memory-limit)", ByteSize(memory)),
            ),
            Ending::OutputLimit => (
                Verdict::OutputLimit,
                format!("wrote over {} (--run-output-limit)", ByteSize(output_limit)),
            ),
        };
        let mut finding = if verdict == Verdict::Ok {
            compare(truth, output)?
        } else {
            Finding::new(verdict, message)
        };
        finding.usage = Some(usage);
        if finding.verdict != Verdict::Ok {
            finding.stderr_tail =
                stderr.tail.iter().map(|line| printable(line).into_owned()).collect();
        }
        Ok(Some(finding))
    }
}

/// Whether a run might have gone otherwise with the machine to itself.
fn may_be_down_to_others(finding: &Finding) -> bool {
    match (finding.verdict, finding.usage) {
        // Unless it kept exactly one core busy, it could have used more than it got.
        (Verdict::TimeLimit, Some(usage)) => {
            !(0.9..1.02).contains(&usage.cpu.div_duration_f64(usage.time))
        }
        (Verdict::GraderError, None) => true,
        _ => false,
    }
}
