//! Gives each run a fair verdict, repeating it alone where others may have disturbed it.

use std::collections::HashSet;
use std::os::unix::fs::FileExt;
use std::sync::OnceLock;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::Duration;
use std::{fs, io};

use bytesize::ByteSize;
use nix::sys::signal::Signal;
use parking_lot::{Mutex, RwLock};
use perfectplay_solver::text::printable;

use super::compile::compile;
use super::folder_state::FolderState;
use super::launch::supervised;
use super::protocol::{Ending, RunRequest, RunResult};
use super::{CompileLimits, Program, RunSettings};
use crate::compare::compare;
use crate::files::{Kept, text_of};
use crate::solving::Truth;
use crate::{Finding, Oracle, Verdict};

/// A sign that parallel runs have changed each other's verdicts.
pub(crate) struct Interference {
    pub(crate) warning: String,
    /// A run may have passed by another's work, so that all must be repeated and not only failures.
    pub(crate) may_have_helped: bool,
}

/// The verdict of one try at a run.
struct Attempt {
    finding: Finding,
    /// How much time it lost in waiting for a core, if this system tells.
    delay: Option<Duration>,
}

/// Runs programs, until it is stopped.
pub struct Runner {
    settings: RunSettings,
    jobs: usize,
    is_stopped: AtomicBool,
    /// Runs share this lock, and one that must be alone takes all of it.
    machine: RwLock<()>,
    running: AtomicUsize,
    have_runs_overlapped: AtomicBool,
    /// What the runs share, as it was before the first that could reach it.
    shared_files: Mutex<FolderState>,
    /// The first thing that the machine lacked.
    shortage: OnceLock<String>,
    /// The programs that have timed out with the machine to themselves.
    slow_alone: Mutex<HashSet<Program>>,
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
            shared_files: Mutex::default(),
            shortage: OnceLock::new(),
            slow_alone: Mutex::default(),
        }
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    pub(crate) fn settings(&self) -> &RunSettings {
        &self.settings
    }

    /// Runs a compiler in the folder of its source. Nothing if it was stopped.
    pub(crate) fn compile(
        &self,
        compiler: Program,
        limits: CompileLimits,
    ) -> Option<Result<(), Finding>> {
        compile(compiler, limits, &self.is_stopped).unwrap_or_else(|error| {
            Some(Err(Finding::new(Verdict::GraderError, error.to_string())))
        })
    }

    /// Ends every run if the user has asked to stop, and returns whether that is so.
    pub(crate) fn stop_if_interrupted(&self, oracle: &dyn Oracle) -> bool {
        let is_interrupted = oracle.is_interrupted();
        self.is_stopped.fetch_or(is_interrupted, Relaxed);
        is_interrupted
    }

    /// Whether the runs so far must be repeated one at a time.
    pub(crate) fn interference(&self) -> Option<Interference> {
        if !self.have_runs_overlapped.load(Relaxed) {
            return None;
        }
        const ADVICE: &str = "; --run-fresh-folder gives each run a folder of its own";
        let change = self.shared_files.lock().change();
        let warning = match &change {
            Some(path) => format!(
                "{} was written to during parallel runs, so all were run again one at a time{}",
                text_of(path),
                if self.settings.has_fresh_folder { "" } else { ADVICE }
            ),
            None => format!(
                "parallel runs lacked resources, so those that failed were run again one at a \
                 time: {}",
                self.shortage.get()?
            ),
        };
        Some(Interference {
            warning: printable(&warning).into(),
            may_have_helped: change.is_some(),
        })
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
        if self.jobs > 1 && program.folder.is_none() {
            // Even from a fresh folder, runs reach the files that the command names.
            let is_fresh = self.settings.has_fresh_folder;
            let shared = if is_fresh { program.paths() } else { vec![".".into()] };
            for path in shared.into_iter().filter(|path| path.is_relative()) {
                self.shared_files.lock().watch(path);
            }
        }
        let settings = RunSettings {
            time: program.time_limit.unwrap_or(self.settings.time),
            has_fresh_folder: self.settings.has_fresh_folder || program.folder.is_some(),
            ..self.settings.clone()
        };
        let mut request =
            RunRequest { program: program.clone(), settings, is_alone: false, is_compiler: false };
        let first = {
            let _shared = self.machine.read();
            self.have_runs_overlapped.fetch_or(self.running.fetch_add(1, Relaxed) > 0, Relaxed);
            let attempt = self.attempt(&request, input, truth);
            self.running.fetch_sub(1, Relaxed);
            attempt?
        };
        if !self.may_go_better_alone(program, &first) {
            return Some(first.finding);
        }
        let _alone = self.machine.write();
        // Another run may have settled the question during the wait.
        if !self.may_go_better_alone(program, &first) {
            return Some(first.finding);
        }
        request.is_alone = true;
        let finding = self.attempt(&request, input, truth)?.finding;
        if finding.verdict == Verdict::TimeLimit {
            self.slow_alone.lock().insert(request.program);
        }
        Some(finding)
    }

    fn may_go_better_alone(&self, program: &Program, Attempt { finding, delay }: &Attempt) -> bool {
        let usage = match (finding.verdict, finding.usage) {
            (Verdict::TimeLimit, Some(usage)) => usage,
            (Verdict::GraderError, None) => return true,
            _ => return false,
        };
        match delay {
            Some(delay) if *delay > usage.time / 20 => true,
            // It had the cores that it asked for. If it sat idle, it may have waited for a disk or
            // a lock, unless it is known to do so by itself.
            Some(_) => usage.cpu < usage.time / 10 * 9 && !self.slow_alone.lock().contains(program),
            None => true,
        }
    }

    fn attempt(&self, request: &RunRequest, input: &Kept, truth: &Truth) -> Option<Attempt> {
        if self.is_stopped.load(Relaxed) {
            return None;
        }
        let mut delay = None;
        let judged = supervised(request, input, &self.is_stopped).and_then(|(outcome, output)| {
            delay = outcome.delay;
            self.verdict(&request.settings, outcome, output, truth)
        });
        let failed = |error: io::Error| Some(Finding::new(Verdict::GraderError, error.to_string()));
        Some(Attempt { finding: judged.unwrap_or_else(failed)?, delay })
    }

    fn verdict(
        &self,
        settings: &RunSettings,
        RunResult { ending, usage, stderr, .. }: RunResult,
        output: fs::File,
        truth: &Truth,
    ) -> io::Result<Option<Finding>> {
        let RunSettings { time, memory, output: output_limit, .. } = *settings;
        let cause = stderr.cause.map(|cause| format!(": {cause}")).unwrap_or_default();
        let (verdict, message) = match ending {
            Ending::Stopped => return Ok(None),
            Ending::Unfair(shortage) => {
                self.shortage.get_or_init(|| shortage.clone());
                return Ok(Some(Finding::new(Verdict::GraderError, shortage)));
            }
            Ending::Excused(words) => (Verdict::GraderError, words),
            Ending::Exited(0) => (Verdict::Ok, String::new()),
            Ending::Exited(status) => {
                (Verdict::RuntimeError, format!("exited with status {status}{cause}"))
            }
            Ending::Killed(number) => {
                let signal = Signal::try_from(number)
                    .map_or(format!("signal {number}"), |signal| signal.to_string());
                (Verdict::RuntimeError, format!("killed by {signal}{cause}"))
            }
            Ending::NoOutputFile(name) => {
                let hint = if output.metadata()?.len() > 0 { ", but printed instead" } else { "" };
                (Verdict::Missing, format!("wrote no file named {name} (--files){hint}"))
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
            compare(truth, &output)?
        } else {
            Finding::new(verdict, message)
        };
        finding.usage = Some(usage);
        if finding.verdict != Verdict::Ok {
            finding.stderr_tail =
                stderr.tail.iter().map(|line| printable(line).into_owned()).collect();
            finding.output = start_of(&output)?.into();
        }
        Ok(Some(finding))
    }
}

fn start_of(output: &fs::File) -> io::Result<String> {
    let mut start = [0; 4 << 10];
    let len = output.read_at(&mut start, 0)?;
    let rest = if output.metadata()?.len() > len as u64 { "…" } else { "" };
    Ok(format!("{}{rest}", String::from_utf8_lossy(&start[..len])))
}
