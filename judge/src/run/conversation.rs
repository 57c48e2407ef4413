//! Runs a program in a dialogue with a judge, and decides whose fault a failure is.

use std::io;
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;
use std::time::Duration;
use std::{fs, panic, thread};

use nix::sys::stat::Mode;
use nix::unistd::mkfifo;

use super::launch::{Launch, Talking};
use super::verdict::verdict;
use super::{
    Ending, Executable, FinishedRun, FromProgram, Line, NamedFiles, RunLimits, Runner,
    ScratchFolder,
};
use crate::{Finding, Verdict};

/// Talks to a program, and returns its ruling. An error is never the program's fault.
type Judge<'a> = &'a dyn Fn(&Line, &mut FromProgram) -> io::Result<Finding>;

/// How a judge that is a program of its own hears the contestant's, and speaks to it.
pub(crate) enum Channel {
    Streams,
    /// Two named pipes in its folder: from the contestant, and to it. Its standard input is the file.
    Fifos([&'static str; 2], fs::File),
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
}

impl Runner {
    /// The first of these decides, as on Kattis: a failure of the `judge`; its objection to a program
    /// that has not left; a limit or a crash of the program; the judge's ruling. Nothing if it was stopped.
    pub(crate) fn converse(
        &self,
        program: &Executable,
        limits: RunLimits,
        judge: Judge,
    ) -> Option<Finding> {
        if self.settings().files != NamedFiles::default() {
            let cause =
                "an interactive program uses its standard streams, so --files cannot be given";
            return Some(Finding::new(Verdict::GraderError, cause));
        }
        let attempt = || {
            let folder = self.host().map_err(io::Error::other)?.new_folder()?;
            let ((stdin, to_program), (heard, stdout)) = (io::pipe()?, io::pipe()?);
            let line = &Line::new(to_program);
            let launch = Launch {
                folder: Some(&folder).filter(|_| !self.shares_folder(program)),
                talking: Some(Talking::Contestant(line)),
                ..Launch::new(program, limits, &folder)
            };
            let mut from_program = FromProgram { pipe: heard, line, room: limits.output };
            let (run, ruling) = thread::scope(|scope| {
                let run = thread::Builder::new().spawn_scoped(scope, || {
                    self.launch_with(&launch, stdin.into(), Some(stdout.into()))
                })?;
                let ruling = judge(line, &mut from_program);
                line.rule(&ruling);
                line.hang_up();
                // The program must not wait on a full pipe.
                let _ = io::copy(&mut from_program, &mut io::sink());
                io::Result::Ok((joined(run), ruling))
            })?;
            let (mut run, ruling) = (run?, ruling?);
            if !ruling.verdict.is_judged() || line.has_objected() && !line.is_flooded.load(SeqCst) {
                run.ending = Ending::Exited(0);
            } else if line.is_flooded.load(SeqCst) {
                run.ending = Ending::OutputLimit;
            }
            let mut finding = verdict(&run, &folder, &NamedFiles::default(), |_| Ok(ruling))?;
            if run.ending == Ending::WallTimeLimit {
                finding.message += "; does it flush the output after each move?";
            }
            Ok((run, Finding { dialogue: line.dialogue.lock().lines(), ..finding }))
        };
        let judged = self.with_retry(program, attempt).map(|(_, finding)| finding);
        Some(self.unless_stopped(judged)?.unwrap_or_else(|fault| fault))
    }

    /// Runs a program of the jury's as the judge of a conversation. `rule` reads its ruling.
    pub(crate) fn relay(
        &self,
        (tool, arguments, limits): (&Executable, &[String], RunLimits),
        (folder, channel): (&ScratchFolder, Channel),
        (line, from_program): (&Line, &mut FromProgram),
        rule: impl FnOnce(&FinishedRun) -> io::Result<Finding>,
    ) -> io::Result<Finding> {
        let (stdin, stdout, [to_tool, from_tool]) = match channel {
            Channel::Streams => {
                let ((stdin, to_tool), (from_tool, stdout)) = (io::pipe()?, io::pipe()?);
                (
                    stdin.into(),
                    Some(stdout.into()),
                    [End::Open(to_tool.into()), End::Open(from_tool.into())],
                )
            }
            Channel::Fifos(names, stdin) => {
                let paths = names.map(|name| folder.path().join(name));
                paths.iter().try_for_each(|path| mkfifo(path, Mode::S_IRWXU))?;
                (stdin.into(), None, paths.map(End::Fifo))
            }
        };
        let fifos = Vec::from_iter([&to_tool, &from_tool].into_iter().filter_map(End::path));
        let talking = Some(Talking::Judge(line));
        let launch = Launch { arguments, talking, ..Launch::new(tool, limits, folder) };
        let unopened = &AtomicUsize::new(2);
        thread::scope(|scope| {
            thread::Builder::new().spawn_scoped(scope, || {
                if let Ok(mut tool) = to_tool.open(true, unopened) {
                    let _ = io::copy(from_program, &mut tool);
                }
                let _ = io::copy(from_program, &mut io::sink());
            })?;
            let speaking = thread::Builder::new().spawn_scoped(scope, || {
                if let Ok(mut tool) = from_tool.open(false, unopened) {
                    let _ = io::copy(&mut tool, &mut &*line);
                }
                // CMS passes the end of a named pipe on at once. Kattis waits for the ruling, so that
                // a program cannot crash first for that cause.
                if !fifos.is_empty() {
                    line.hang_up();
                }
            });
            unopened.fetch_sub(usize::from(speaking.is_err()), SeqCst);
            let ruling = match &speaking {
                Ok(_) => self.launch_with(&launch, stdin, stdout).and_then(|run| rule(&run)),
                Err(error) => Err(io::Error::other(error.to_string())),
            };
            line.is_judge_busy.store(false, SeqCst);
            line.rule(&ruling);
            // Opening a named pipe waits for its other end, which the tool may never have opened.
            while unopened.load(SeqCst) > 0 {
                fifos
                    .iter()
                    .for_each(|path| drop(fs::File::options().read(true).write(true).open(path)));
                thread::sleep(Duration::from_millis(1));
            }
            drop(speaking.map(joined));
            line.hang_up();
            ruling
        })
    }
}

/// Our end of a pipe to the jury's program.
enum End {
    Open(OwnedFd),
    Fifo(PathBuf),
}

impl End {
    fn path(&self) -> Option<PathBuf> {
        if let Self::Fifo(path) = self { Some(path.clone()) } else { None }
    }

    fn open(self, writes: bool, unopened: &AtomicUsize) -> io::Result<fs::File> {
        let opened = match self {
            Self::Open(pipe) => Ok(pipe.into()),
            Self::Fifo(path) => fs::File::options().read(!writes).write(writes).open(path),
        };
        unopened.fetch_sub(1, SeqCst);
        opened
    }
}
