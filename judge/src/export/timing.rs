//! Runs a validator on every test, since Python may be too slow for what our solver finds easy.

use std::cmp::Reverse;
use std::fs;
use std::io::{self, BufRead, BufReader, Seek};
use std::sync::OnceLock;
use std::time::Duration;

use super::bench::Bench;
use super::checked::{CheckedSet, CheckedTest};
use super::job::{PackageFormat, refusal};
use super::script::Role;
use crate::JudgeError;
use crate::generate::Stop;
use crate::parallel::spread;
use crate::run::{Ending, FinishedRun, RunLimits, ScratchFolder, TypedCommand, file_with};

/// Half the time that the judge allows by default, since its machine may be slower.
pub(super) fn validator_limits(format: PackageFormat) -> RunLimits {
    let (seconds, memory) =
        if format == PackageFormat::Cms { (10, 4 << 30) } else { (60, 1 << 30) };
    RunLimits { time: Duration::from_secs(seconds) / 2, memory, output: 8 << 20 }
}

/// The longest time that the `script` takes to accept a test.
pub(super) fn time_validator(
    bench: &Bench,
    checked: &CheckedSet,
    script: &str,
    role: Role,
) -> Result<Duration, Stop> {
    let (format, runner) = (bench.exporting.format, &bench.exporting.runner);
    let host = runner.host()?;
    let named = |name| host.typed_program(&TypedCommand::parse(name)?.1);
    // Kattis's tools run Python under PyPy, whose library is older than that of CPython.
    let pypy = (format != PackageFormat::Cms).then(|| named("pypy3").ok()).flatten();
    let python = pypy.map_or_else(|| named("python3"), Ok);
    let python = python.map_err(|cause| {
        refusal(format!(
            "the package's validators are Python scripts, and must be tried here: {cause}"
        ))
    })?;
    let last_argument = if format == PackageFormat::Cms { "answer" } else { "feedback/" };
    let arguments = ["validator.py", "input", "answer", last_argument].map(str::to_owned);
    let arguments = &arguments[..if role == Role::Input { 1 } else { 4 }];
    let run = |test: &CheckedTest| {
        let prepare = |folder: &ScratchFolder| {
            folder.write("validator.py", script.as_bytes())?;
            folder.write("input", &test.input[..])?;
            folder.write("answer", &test.answer[..])?;
            fs::create_dir(folder.path().join("feedback"))?;
            file_with(if role == Role::Input { &test.input[..] } else { &test.answer[..] })
        };
        let (run, folder) =
            runner.run_tool(&python, arguments, validator_limits(format), prepare)?;
        fault_of(&run, &folder, format)
            .map_or(Ok(run.usage.cpu), |fault| Err(io::Error::other(fault)))
    };
    // The tests that are likely to cost the most come first, and the first fault ends it all.
    let mut tests = Vec::from_iter(&checked.tests);
    tests.sort_by_key(|test| Reverse((test.truth.solutions.is_some(), test.input.len())));
    let fault = OnceLock::new();
    let times = spread(bench.solver, runner, "runs of a validator", tests.len(), |task| {
        let ran =
            runner.unless_stopped(run(Some(tests[task]).filter(|_| fault.get().is_none())?))?;
        ran.map_err(|finding| fault.get_or_init(|| (tests[task].source.input.name(), finding))).ok()
    })?;
    let name = role.title();
    match fault.get() {
        Some((test, fault)) => Err(refusal(format!("on {test}, the package's {name} {fault}"))),
        None if times.len() < tests.len() => Err(JudgeError::Interrupted.into()),
        None => Ok(times.into_iter().max().unwrap_or_default()),
    }
}

fn fault_of(run: &FinishedRun, folder: &ScratchFolder, format: PackageFormat) -> Option<String> {
    let first_line = |file: &fs::File| {
        let mut file = BufReader::new(file);
        file.rewind().ok().and_then(|()| file.lines().next()?.ok())
    };
    match (run.ending, format) {
        (Ending::Exited(0), PackageFormat::Cms)
            if first_line(&run.stdout).is_some_and(|score| score.parse() == Ok(1.0)) =>
        {
            None
        }
        (Ending::Exited(42), _) => None,
        (Ending::TimeLimit | Ending::WallTimeLimit | Ending::MemoryLimit, _) => Some(format!(
            "{}, which is too much for the judge. It runs the rules in plain Python: lower the bounds, or let the rules decide by a formula",
            run.describe()
        )),
        _ => {
            let message =
                folder.open("feedback/judgemessage.txt").and_then(|file| first_line(&file));
            Some(format!(
                "{}: {}",
                run.describe(),
                message.unwrap_or_else(|| run.stderr_tail().join(" "))
            ))
        }
    }
}
