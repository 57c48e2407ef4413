//! Runs a compiler under limits, and keeps its words.

use std::io::{self, Read};
use std::sync::atomic::AtomicBool;
use std::time::Duration;

use bytesize::ByteSize;
use perfectplay_solver::text::printable;

use super::launch::supervised;
use super::protocol::{Ending, RunRequest};
use super::stderr::cut;
use super::{NamedFiles, Program, RunSettings};
use crate::files::Spool;
use crate::{Finding, Verdict};

const MOST_OUTPUT: u64 = 64 << 20;
/// A compiler's first words matter most, and the rest often follow from them.
const READ_BYTES: u64 = 64 << 10;
const SHOWN_LINES: usize = 30;

#[derive(Clone, Copy)]
pub(crate) struct CompileLimits {
    pub(crate) time: Duration,
    pub(crate) memory: u64,
}

/// Nothing if it was stopped.
pub(super) fn compile(
    compiler: Program,
    CompileLimits { time, memory }: CompileLimits,
    is_stopped: &AtomicBool,
) -> io::Result<Option<Result<(), Finding>>> {
    let files = NamedFiles::default();
    let settings =
        RunSettings { time, memory, output: MOST_OUTPUT, has_fresh_folder: false, files };
    // As if alone, so that waiting for a core is excused.
    let request = RunRequest { program: compiler, settings, is_alone: true, is_compiler: true };
    let (outcome, output) = supervised(&request, &Spool::default().finish()?, is_stopped)?;
    let mut words = Vec::new();
    output.take(READ_BYTES).read_to_end(&mut words)?;
    let words = request.program.without_its_folder(&String::from_utf8_lossy(&words));
    let lines = words.lines().filter(|line| !line.trim().is_empty()).take(SHOWN_LINES);
    let lines = Vec::from_iter(lines.map(|line| printable(&cut(line)).into_owned()));

    let message = match outcome.ending {
        Ending::Exited(0) => return Ok(Some(Ok(()))),
        Ending::Stopped => return Ok(None),
        Ending::Unfair(cause) | Ending::Excused(cause) => return Err(io::Error::other(cause)),
        Ending::TimeLimit => format!("compiling took over {time:?} (--compile-time-limit)"),
        Ending::MemoryLimit => {
            format!("compiling took over {} (--compile-memory-limit)", ByteSize(memory))
        }
        // The author's code did not do that: the kernel or the user did.
        Ending::Killed(signal @ (9 | 15)) => {
            return Err(io::Error::other(format!("the compiler was killed by signal {signal}")));
        }
        _ => first_error(&lines).unwrap_or("the compiler failed, and said nothing").to_owned(),
    };
    Ok(Some(Err(Finding { stderr_tail: lines, ..Finding::new(Verdict::CompileError, message) })))
}

fn first_error(lines: &[String]) -> Option<&str> {
    let marks = ["error:", "error[", "Error:", "undefined reference", "multiple definition"];
    let error = lines.iter().find(|line| marks.iter().any(|mark| line.contains(mark)));
    error.or(lines.first()).map(|line| line.trim())
}
