//! Runs submitted programs under limits. This is no sandbox: they have the user's rights.
//!
//! Each run has a supervisor process between the grader and the program. That gives the run its
//! own resource usage and its own orphans, and ends it even if the grader is killed.

mod family;
mod supervisor;

use std::fs;
use std::io::{self, PipeReader, PipeWriter, Read, Seek, SeekFrom};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use bytesize::ByteSize;
use parking_lot::Mutex;
use perfectplay_solver::text::quoted;
use serde::{Deserialize, Serialize};

pub use self::supervisor::supervise;
use crate::compare::compare;
use crate::finding::Usage;
use crate::truth::Truth;
use crate::{Finding, Verdict};

/// The first argument that makes this binary call [`supervise`] with its second.
pub const SUPERVISE: &str = "--supervise-run";

/// What one run may take.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunLimits {
    /// By the wall clock.
    pub time: Duration,
    /// Resident bytes, of all its processes together.
    pub memory: u64,
    /// Bytes on standard output and standard error together.
    pub output: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Program {
    path: String,
    arguments: Vec<String>,
}

impl Program {
    /// Splits `COMMAND` or `NAME=COMMAND` into words as a shell would.
    pub(crate) fn parse(text: &str) -> Result<(String, Self), String> {
        let mut words = shlex::split(text)
            .ok_or_else(|| format!("--run {}: a quote is not closed", quoted(text)))?;
        let named = words
            .first()
            .and_then(|first| first.split_once('='))
            .filter(|(name, _)| !name.is_empty() && !name.contains('/'));
        let name = match named.map(|(name, rest)| (name.to_owned(), rest.to_owned())) {
            Some((name, rest)) => {
                words.splice(..1, (!rest.is_empty()).then_some(rest));
                name
            }
            None => text.trim().to_owned(),
        };
        let (path, arguments) = words
            .split_first()
            .ok_or_else(|| format!("--run {}: there is no command", quoted(text)))?;
        Ok((name, Self { path: path.clone(), arguments: arguments.to_vec() }))
    }
}

/// What the grader asks of a supervisor.
#[derive(Serialize, Deserialize)]
struct Order {
    program: Program,
    limits: RunLimits,
    stdin: PathBuf,
    stdout: PathBuf,
    stderr: PathBuf,
}

/// How a run ended.
#[derive(Serialize, Deserialize)]
enum Ending {
    Success,
    Failure(String),
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    Stopped,
}

/// Runs programs, until it is stopped or dropped.
pub struct Runner {
    limits: RunLimits,
    jobs: usize,
    /// Supervisors end their runs when this pipe closes.
    lifeline: (PipeReader, Mutex<Option<PipeWriter>>),
}

impl Runner {
    /// A runner for `jobs` runs at a time.
    pub fn new(limits: RunLimits, jobs: usize) -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        Ok(Self { limits, jobs, lifeline: (reader, Mutex::new(Some(writer))) })
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    /// Ends every run, with the error kind `Interrupted`.
    pub(crate) fn stop(&self) {
        self.lifeline.1.lock().take();
    }

    pub(crate) fn run(
        &self,
        program: &Program,
        input: &Path,
        truth: &Truth,
    ) -> io::Result<Finding> {
        let (mut stdout, mut stderr) =
            (tempfile::NamedTempFile::new()?, tempfile::NamedTempFile::new()?);
        let order = Order {
            program: program.clone(),
            limits: self.limits,
            stdin: input.to_owned(),
            stdout: stdout.path().to_owned(),
            stderr: stderr.path().to_owned(),
        };
        // In a group of its own, the supervisor outlives Ctrl-C and can clean up.
        let report = Command::new(std::env::current_exe()?)
            .args([SUPERVISE, &serde_json::to_string(&order)?])
            .stdin(self.lifeline.0.try_clone()?)
            .stderr(Stdio::inherit())
            .process_group(0)
            .output()?;
        let lost = |_| (Ending::Failure("its supervisor was killed".to_owned()), Usage::default());
        let (ending, usage): (Ending, Usage) =
            serde_json::from_slice(&report.stdout).unwrap_or_else(lost);

        let RunLimits { time, memory, output } = self.limits;
        let finding = match ending {
            Ending::Success => compare(truth, &mut stdout)?,
            Ending::Failure(cause) => {
                Finding::new(Verdict::RuntimeError, cause + &last_words(stderr.as_file_mut())?)
            }
            Ending::TimeLimit => Finding::new(
                Verdict::TimeLimit,
                format!("ran for over {time:?} (--run-time-limit)"),
            ),
            Ending::MemoryLimit => Finding::new(
                Verdict::MemoryLimit,
                format!("took over {} (--run-memory-limit)", ByteSize(memory)),
            ),
            Ending::OutputLimit => Finding::new(
                Verdict::OutputLimit,
                format!("wrote over {} (--run-output-limit)", ByteSize(output)),
            ),
            Ending::Stopped => return Err(io::ErrorKind::Interrupted.into()),
        };
        Ok(Finding { usage: Some(usage), ..finding })
    }
}

/// The last line of a program's standard error, which is where runtimes name the fault.
fn last_words(stderr: &mut fs::File) -> io::Result<String> {
    const TAIL_BYTES: u64 = 200;
    stderr.seek(SeekFrom::Start(stderr.metadata()?.len().saturating_sub(TAIL_BYTES)))?;
    let mut tail = Vec::new();
    stderr.take(TAIL_BYTES).read_to_end(&mut tail)?;
    let tail = String::from_utf8_lossy(&tail);
    Ok(tail.trim().lines().next_back().map(|line| format!(": {}", line.trim())).unwrap_or_default())
}
