//! The verdict on a run that has ended.

use std::os::unix::fs::FileExt;
use std::{fs, io};

use super::{Ending, FinishedRun, NamedFiles, ScratchFolder};
use crate::{Finding, Verdict};

/// `judge` looks at the output of a run that has ended well.
pub(super) fn verdict(
    run: &FinishedRun,
    folder: &ScratchFolder,
    files: &NamedFiles,
    judge: impl FnOnce(&fs::File) -> io::Result<Finding>,
) -> io::Result<Finding> {
    let written = files.output.as_ref().map(|name| folder.open(name).ok_or(name));
    let output = written.as_ref().map_or(Ok(&run.stdout), Result::as_ref);
    let failed = |verdict: Verdict, flag: &str| Finding::new(verdict, run.describe() + flag);
    let mut finding = match (run.ending, output) {
        (Ending::Exited(0), Ok(output)) => judge(output)?,
        (Ending::Exited(0), Err(name)) => {
            let hint = if run.stdout.metadata()?.len() > 0 { ", but printed instead" } else { "" };
            Finding::new(Verdict::Missing, format!("wrote no file named {name} (--files){hint}"))
        }
        (Ending::TimeLimit | Ending::WallTimeLimit, _) => {
            failed(Verdict::TimeLimit, " (--run-time-limit)")
        }
        (Ending::Deadlock, _) => failed(Verdict::TimeLimit, ""),
        (Ending::MemoryLimit, _) => failed(Verdict::MemoryLimit, " (--run-memory-limit)"),
        (Ending::OutputLimit, _) => failed(Verdict::OutputLimit, " (--run-output-limit)"),
        _ => failed(Verdict::RuntimeError, ""),
    };
    finding.usage = Some(run.usage);
    if finding.verdict.is_fault() {
        finding.stderr_tail = run.stderr_tail();
        finding.output = output.map_or(Ok(String::new()), start_of)?.into();
    }
    Ok(finding)
}

fn start_of(output: &fs::File) -> io::Result<String> {
    let mut start = [0; 4 << 10];
    let len = output.read_at(&mut start, 0)?;
    let rest = if output.metadata()?.len() > len as u64 { "…" } else { "" };
    Ok(format!("{}{rest}", String::from_utf8_lossy(&start[..len])))
}
