//! Starts a supervisor, and reads what it reports.

use std::io::ErrorKind::{Interrupted, WouldBlock};
use std::io::{self, Read, Seek, Write};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::time::{Duration, Instant};
use std::{env, fs, mem};

use bytesize::ByteSize;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use perfectplay_problem::text::printable;

use super::processes::{MOST_PROCESSES, MOST_THREADS};
use super::protocol::{Ending, Notice, Part, RunRequest, RunResult, SUPERVISE, send};
use super::stderr::Stderr;
use super::{Executable, Line, RunLimits, ScratchFolder};
use crate::files::scratch_file;
use crate::verdict::Usage;

const STOP_POLL: Duration = Duration::from_millis(50);
/// In a dialogue. It is longer than a supervisor takes from one sample to the next.
const TALK_POLL: Duration = Duration::from_millis(25);
const LOCALE: &str = if cfg!(target_os = "macos") { "en_US.UTF-8" } else { "C.UTF-8" };

/// A run that has ended, and what it has left.
pub(crate) struct FinishedRun {
    pub(crate) ending: Ending,
    pub(crate) usage: Usage,
    pub(crate) stdout: fs::File,
    stderr: Stderr,
    limits: RunLimits,
}

impl FinishedRun {
    /// How it ended, as in `exited with status 1: IndexError`.
    pub(crate) fn describe(&self) -> String {
        let cause =
            self.stderr.cause.as_ref().map(|cause| format!(": {cause}")).unwrap_or_default();
        match self.ending {
            Ending::Exited(status) => format!("exited with status {status}{cause}"),
            Ending::Killed(number) => match Signal::try_from(number) {
                Ok(signal) => format!("killed by {signal}{cause}"),
                Err(_) => format!("killed by signal {number}{cause}"),
            },
            Ending::TimeLimit => format!("ran for over {:?}", self.limits.time),
            Ending::WallTimeLimit => format!(
                "was mostly idle, and had not ended after {:?} by the clock",
                self.limits.wall_time()
            ),
            Ending::Deadlock => {
                "waited for the judge, which waited for it: end each move with a line feed, and flush the output"
                    .to_owned()
            }
            Ending::MemoryLimit => format!("took over {}", ByteSize(self.limits.memory)),
            Ending::OutputLimit => format!("wrote over {}", ByteSize(self.limits.output)),
            Ending::ProcessLimit => {
                format!("had over {MOST_PROCESSES} processes or {MOST_THREADS} threads at once")
            }
            Ending::Stopped => "was stopped".to_owned(),
        }
    }

    /// The last lines of its standard error.
    pub(crate) fn stderr_tail(&self) -> Vec<String> {
        self.stderr.tail.iter().map(|line| printable(line).into_owned()).collect()
    }
}

/// A program's part in the dialogue on a line.
#[derive(Clone, Copy)]
pub(super) enum Talking<'a> {
    Contestant(&'a Line),
    Judge(&'a Line),
}

/// One try at running a program.
pub(super) struct Launch<'a> {
    pub(super) program: &'a Executable,
    /// They follow the program's own.
    pub(super) arguments: &'a [String],
    pub(super) limits: RunLimits,
    /// Without one, it runs in the current folder.
    pub(super) folder: Option<&'a ScratchFolder>,
    /// A name in the folder that must stay free for the program's output.
    pub(super) output_name: Option<&'a str>,
    pub(super) merges_outputs: bool,
    pub(super) talking: Option<Talking<'a>>,
}

impl<'a> Launch<'a> {
    /// With no further arguments, and with its own standard streams.
    pub(super) fn new(
        program: &'a Executable,
        limits: RunLimits,
        folder: &'a ScratchFolder,
    ) -> Self {
        Self {
            program,
            arguments: &[],
            limits,
            folder: Some(folder),
            output_name: None,
            merges_outputs: false,
            talking: None,
        }
    }

    /// It is an error if the run was not fair to the program.
    pub(super) fn run(
        &self,
        stdin: OwnedFd,
        piped_stdout: Option<OwnedFd>,
        scratch: &ScratchFolder,
        is_stopped: &AtomicBool,
    ) -> io::Result<FinishedRun> {
        let mut stdout = scratch_file()?;
        let (socket, theirs) = UnixStream::pair()?;
        socket.set_read_timeout(Some(if self.talking.is_some() {
            TALK_POLL
        } else {
            STOP_POLL
        }))?;
        let supervisor = self
            .supervisor()?
            .stdin(stdin)
            .stdout(piped_stdout.map_or_else(|| stdout.try_clone().map(Into::into), Ok)?)
            .stderr(OwnedFd::from(theirs))
            .spawn();
        let mut supervisor = supervisor
            .map_err(|error| io::Error::other(format!("cannot start a process: {error}")))?;
        // If the supervisor is gone already, its status says more than this error.
        let _ = send(&socket, &self.request(scratch));
        let said = listen(socket, is_stopped, self.talking);
        let status = supervisor.wait()?;
        stdout.rewind()?;

        let (mut group, mut other_words) = (None, String::new());
        for line in String::from_utf8_lossy(&said).lines().filter(|line| !line.is_empty()) {
            match serde_json::from_str(line) {
                Ok(Notice::Started(id)) => group = Some(Pid::from_raw(id)),
                Ok(Notice::Ended(RunResult { ending, usage, stderr })) => {
                    return Ok(FinishedRun { ending, usage, stdout, stderr, limits: self.limits });
                }
                Ok(Notice::Unfair(cause)) => {
                    return Err(io::Error::other(self.program.without_its_folder(&cause)));
                }
                Err(_) => other_words.extend([" ", line]),
            }
        }
        if let Some(group) = group {
            let _ = killpg(group, Signal::SIGKILL);
        }
        Err(io::Error::other(format!(
            "the process that watched the run ended early ({status}){other_words}"
        )))
    }

    /// The program inherits its environment.
    fn supervisor(&self) -> io::Result<Command> {
        // This name stays good when an upgrade replaces the binary.
        let ours = if cfg!(target_os = "linux") {
            PathBuf::from("/proc/self/exe")
        } else {
            env::current_exe()?
        };
        let mut command = Command::new(ours);
        if let (Some((_, environment)), Some(folder)) = (&self.program.sandbox, self.folder) {
            command.env_clear().envs(environment.iter().cloned()).env("HOME", folder.path());
        }
        command.envs(self.folder.map(|folder| ("TMPDIR", folder.path()))).env("LC_ALL", LOCALE);
        // In a group of its own, the supervisor outlives Ctrl-C and can clean up.
        command.arg0("perfectplay").arg(SUPERVISE).process_group(0);
        Ok(command)
    }

    fn request(&self, scratch: &ScratchFolder) -> RunRequest {
        let Self { program, arguments, limits, folder, output_name, merges_outputs, talking } =
            *self;
        let given = program
            .given
            .iter()
            .filter(|(_, name)| output_name.is_none_or(|output| name != output));
        RunRequest {
            words: program.words.iter().cloned().chain(arguments.iter().map(Into::into)).collect(),
            folder: folder.map(|folder| folder.path().into()),
            scratch: scratch.path().into(),
            given: given.map(|(original, name)| (original.into(), name.into())).collect(),
            limits,
            reach: program.sandbox.as_ref().map(|(reach, _)| reach.clone()),
            merges_outputs,
            part: talking.map(|talking| match talking {
                Talking::Contestant(_) => Part::Contestant,
                Talking::Judge(_) => Part::Judge,
            }),
            hidden_prefix: program.hidden_prefix(),
        }
    }
}

/// All that a supervisor says until it ends.
fn listen(mut socket: UnixStream, is_stopped: &AtomicBool, talking: Option<Talking>) -> Vec<u8> {
    let (mut said, mut buffer, mut last_tick) = (Vec::new(), [0; 4 << 10], Instant::now());
    loop {
        let len = match socket.read(&mut buffer) {
            Ok(len @ 1..) => len,
            Err(error) if matches!(error.kind(), WouldBlock | Interrupted) => 0,
            _ => return said,
        };
        said.extend(&buffer[..len]);
        let mut is_over = is_stopped.load(Relaxed);
        match talking {
            Some(Talking::Judge(line)) => line.is_judge_busy.store(len > 0, SeqCst),
            Some(Talking::Contestant(line)) => {
                let millis = mem::replace(&mut last_tick, Instant::now()).elapsed().as_millis();
                let thought = if line.is_judge_thinking() { millis.clamp(1, 255) as u8 } else { 0 };
                let _ = socket.write(&[thought]);
                is_over |= line.is_over();
            }
            None => {}
        }
        if is_over {
            let _ = socket.shutdown(Shutdown::Write);
        }
    }
}
