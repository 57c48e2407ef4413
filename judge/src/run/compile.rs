//! Runs a compiler under limits, and keeps its words.

use std::io::{self, Read};

use perfectplay_problem::text::printable;

use super::launch::Launch;
use super::stderr::cut;
use super::{Ending, Executable, RunLimits, Runner, ScratchFolder, file_with};
use crate::{Finding, Verdict};

/// A compiler's first words matter most, and the rest often follow from them.
const READ_BYTES: u64 = 64 << 10;
const SHOWN_LINES: usize = 30;

impl Runner {
    /// Runs `compiler` in the `folder` of its source. Returns the compile error, if there is one.
    pub(crate) fn compile(
        &self,
        compiler: &Executable,
        folder: &ScratchFolder,
        limits: RunLimits,
    ) -> io::Result<Option<Finding>> {
        let launch = Launch { merges_outputs: true, ..Launch::new(compiler, limits, folder) };
        let (run, ()) =
            self.with_retry(compiler, || Ok((self.launch(&launch, file_with(io::empty())?)?, ())))?;
        let mut words = Vec::new();
        (&run.stdout).take(READ_BYTES).read_to_end(&mut words)?;
        let words = compiler.without_its_folder(&String::from_utf8_lossy(&words));
        let lines = words.lines().filter(|line| !line.trim().is_empty()).take(SHOWN_LINES);
        let lines = Vec::from_iter(lines.map(|line| printable(&cut(line)).into_owned()));

        let message = match run.ending {
            Ending::Exited(0) => return Ok(None),
            Ending::TimeLimit | Ending::WallTimeLimit => {
                format!("compiling took over {:?} (--compile-time-limit)", limits.time)
            }
            Ending::MemoryLimit => format!("compiling {} (--compile-memory-limit)", run.describe()),
            Ending::OutputLimit | Ending::ProcessLimit => {
                format!("the compiler {}", run.describe())
            }
            // The author's code did not do that: the user did.
            Ending::Killed(nix::libc::SIGTERM) => {
                return Err(io::Error::other(format!("the compiler was {}", run.describe())));
            }
            _ => first_error(&lines).unwrap_or("the compiler failed, and said nothing").to_owned(),
        };
        Ok(Some(Finding { stderr_tail: lines, ..Finding::new(Verdict::CompileError, message) }))
    }
}

fn first_error(lines: &[String]) -> Option<&str> {
    let marks = ["error:", "error[", "Error:", "undefined reference", "multiple definition"];
    let error = lines.iter().find(|line| marks.iter().any(|mark| line.contains(mark)));
    error.or(lines.first()).map(|line| line.trim())
}
