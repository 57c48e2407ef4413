//! Runs programs side by side, and repeats a run alone where others may have disturbed it.

use std::os::fd::OwnedFd;
use std::sync::OnceLock;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use std::{env, fs, io};

use parking_lot::RwLock;

use super::host::Host;
use super::launch::Launch;
use super::protocol::EXPECT_DENIAL;
use super::verdict::verdict;
use super::{
    Confinement, Ending, Executable, FinishedRun, NamedFiles, RunLimits, RunSettings,
    ScratchFolder, WantedSettings, file_with,
};
use crate::files::{Kept, text_of};
use crate::{Finding, JudgeError, Oracle, Verdict};

/// Runs programs, until it is stopped.
pub struct Runner {
    wanted: WantedSettings,
    confinement: Confinement,
    jobs: usize,
    host: OnceLock<Result<Host, String>>,
    is_stopped: AtomicBool,
    /// Runs share this lock, and one that must be alone takes all of it.
    machine: RwLock<()>,
}

impl Runner {
    /// A runner for `jobs` runs at a time.
    pub fn new(wanted: WantedSettings, confinement: Confinement, jobs: usize) -> Self {
        let (host, is_stopped, machine) = Default::default();
        Self { wanted, confinement, jobs, host, is_stopped, machine }
    }

    /// A new runner like this one, but with this time limit, or with none yet.
    pub(crate) fn with_time_limit(&self, time: Option<Duration>) -> Self {
        let wanted = WantedSettings { time, ..self.wanted.clone() };
        Self::new(wanted, self.confinement.clone(), self.jobs)
    }

    pub(crate) fn jobs(&self) -> usize {
        self.jobs
    }

    pub(crate) fn has_sandbox(&self) -> bool {
        matches!(self.confinement, Confinement::Sandbox { .. })
    }

    pub(crate) fn has_time_limit(&self) -> bool {
        self.wanted.time.is_some()
    }

    /// Takes from `settings` whatever has not been set yet.
    pub(crate) fn fall_back_on(&mut self, settings: WantedSettings) {
        self.wanted = self.wanted.clone().or(settings);
    }

    pub(crate) fn settings(&self) -> RunSettings {
        self.wanted.or_defaults()
    }

    pub(crate) fn limits_of(&self, program: &Executable) -> RunLimits {
        let limits = self.settings().limits;
        RunLimits { time: limits.time.mul_f64(program.time_factor), ..limits }
    }

    /// What makes programs ready. The first call proves that the sandbox works.
    pub(crate) fn host(&self) -> Result<&Host, JudgeError> {
        let proved = self.host.get_or_init(|| {
            let host = Host::new(&self.confinement).map_err(|error| error.to_string())?;
            match self.has_sandbox().then(|| self.prove_sandbox(&host)) {
                Some(Err(cause)) => Err(format!(
                    "programs cannot be run in a sandbox here: {cause}. If you trust them with your \
                     files, give --no-sandbox"
                )),
                _ => Ok(host),
            }
        });
        proved.as_ref().map_err(|cause| JudgeError::Usage(cause.clone()))
    }

    /// This binary is the program that is known to be good, since a machine may have no other.
    fn prove_sandbox(&self, host: &Host) -> io::Result<()> {
        let (folder, elsewhere, ours) =
            (host.new_folder()?, host.new_folder()?, env::current_exe()?);
        elsewhere.write("secret", io::empty())?;
        let program =
            host.program(&text_of(&ours), [].into_iter(), &[ours]).map_err(io::Error::other)?;
        let arguments = &[EXPECT_DENIAL.to_owned(), text_of(elsewhere.path().join("secret"))];
        let limits = WantedSettings::default().or_defaults().limits;
        let launch = Launch { arguments, ..Launch::new(&program, limits, &folder) };
        match launch.run(file_with(io::empty())?.into(), None, &host.scratch, &self.is_stopped)? {
            FinishedRun { ending: Ending::Exited(0), .. } => Ok(()),
            run => {
                Err(io::Error::other(format!("the test that it denies a read {}", run.describe())))
            }
        }
    }

    /// Ends every run if the user has asked to stop, and returns whether that is so.
    pub(crate) fn stop_if_interrupted(&self, oracle: &dyn Oracle) -> bool {
        let is_interrupted = oracle.is_interrupted();
        self.is_stopped.fetch_or(is_interrupted, Relaxed);
        is_interrupted
    }

    /// What `work` comes to, with an error as the grader's fault. Nothing if it was stopped.
    pub(crate) fn unless_stopped<T>(&self, work: io::Result<T>) -> Option<Result<T, Finding>> {
        match work {
            Err(_) if self.is_stopped.load(Relaxed) => None,
            work => {
                Some(work.map_err(|error| Finding::new(Verdict::GraderError, error.to_string())))
            }
        }
    }

    /// Runs a submission on one input, and has `judge` look at its output if it ends well. A right
    /// output has about `right_bytes`. Nothing if it was stopped.
    pub(crate) fn run(
        &self,
        program: &Executable,
        limits: RunLimits,
        (input, right_bytes): (&Kept, u64),
        judge: impl FnOnce(&fs::File) -> io::Result<Finding>,
    ) -> Option<Finding> {
        // The last line end is not needed.
        if right_bytes.saturating_sub(1) > limits.output {
            let cause =
                format!("the right output alone is {right_bytes} bytes, above --run-output-limit");
            return Some(Finding::new(Verdict::GraderError, cause));
        }
        let files = self.settings().files;
        let attempt = || {
            let folder = self.host().map_err(io::Error::other)?.new_folder()?;
            let stdin = match &files.input {
                Some(name) => {
                    folder.write(name, input.reader()).and_then(|()| file_with(io::empty()))
                }
                None => file_with(input.reader()),
            };
            let launch = Launch {
                folder: Some(&folder).filter(|_| !self.shares_folder(program)),
                output_name: files.output.as_deref(),
                ..Launch::new(program, limits, &folder)
            };
            Ok((self.launch(&launch, stdin?)?, folder))
        };
        let judged = self
            .with_retry(program, attempt)
            .and_then(|(run, folder)| verdict(&run, &folder, &files, judge));
        Some(self.unless_stopped(judged)?.unwrap_or_else(|fault| fault))
    }

    /// Runs a program of the jury's or of ours in a new folder. `prepare` fills that, and returns the
    /// program's standard input.
    pub(crate) fn run_tool(
        &self,
        program: &Executable,
        arguments: &[String],
        limits: RunLimits,
        prepare: impl Fn(&ScratchFolder) -> io::Result<fs::File>,
    ) -> io::Result<(FinishedRun, ScratchFolder)> {
        self.with_retry(program, || {
            let folder = self.host().map_err(io::Error::other)?.new_folder()?;
            let launch = Launch { arguments, ..Launch::new(program, limits, &folder) };
            Ok((self.launch(&launch, prepare(&folder)?)?, folder))
        })
    }

    /// Whether its runs start in the current folder, and so must go one at a time.
    pub(super) fn shares_folder(&self, program: &Executable) -> bool {
        matches!(self.confinement, Confinement::None { has_fresh_folders: false })
            && program.build_folder.is_none()
            && self.settings().files == NamedFiles::default()
    }

    pub(super) fn launch(&self, launch: &Launch, stdin: fs::File) -> io::Result<FinishedRun> {
        self.launch_with(launch, stdin.into(), None)
    }

    /// Without a `stdout`, the output is kept in a file.
    pub(super) fn launch_with(
        &self,
        launch: &Launch,
        stdin: OwnedFd,
        stdout: Option<OwnedFd>,
    ) -> io::Result<FinishedRun> {
        let may_go_on = || {
            if self.is_stopped.load(Relaxed) { Err(io::Error::other("stopped")) } else { Ok(()) }
        };
        may_go_on()?;
        let scratch = &self.host().map_err(io::Error::other)?.scratch;
        let run = launch.run(stdin, stdout, scratch, &self.is_stopped)?;
        if run.ending == Ending::Stopped {
            may_go_on()?;
        }
        Ok(run)
    }

    /// An attempt is repeated alone if it was not fair, or if it timed out among other runs: a core
    /// is slower while its neighbours are busy. Once a program has timed out alone too, it is known
    /// to be slow.
    pub(super) fn with_retry<T>(
        &self,
        program: &Executable,
        attempt: impl Fn() -> io::Result<(FinishedRun, T)>,
    ) -> io::Result<(FinishedRun, T)> {
        let is_timeout = |tried: &io::Result<(FinishedRun, T)>| {
            tried.as_ref().is_ok_and(|(run, _)| {
                matches!(run.ending, Ending::TimeLimit | Ending::WallTimeLimit)
            })
        };
        let may_go_better = |tried: &io::Result<(FinishedRun, T)>| {
            tried.is_err() || (is_timeout(tried) && self.jobs > 1 && !program.is_slow.load(Relaxed))
        };
        let first = (!self.shares_folder(program)).then(|| (self.machine.read(), attempt()).1);
        let first = match first {
            Some(tried) if !may_go_better(&tried) => return tried,
            first => first,
        };
        let _alone = self.machine.write();
        // Another run may have settled the question during the wait.
        if let Some(tried) = first.filter(|tried| !may_go_better(tried)) {
            return tried;
        }
        let tried = attempt();
        program.is_slow.fetch_or(is_timeout(&tried), Relaxed);
        tried
    }
}
