//! What the machine and the grader's shell allow a program. A failure that these may have caused is
//! not the program's.

use std::io::{self, Write};
use std::thread;

use bytesize::ByteSize;
use nix::sys::resource::{Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use parking_lot::RwLock;

use super::RunSettings;
use super::protocol::Ending;
use crate::files::{scratch_error, scratch_file};
use crate::finding::Usage;

/// What an ordinary runtime, such as Java's, may need.
const THREADS: usize = 32;
const DESCRIPTORS: u64 = 32;

/// Lifts the limits that the program would inherit from the grader's shell, as far as is allowed.
pub(super) fn lift_limits(settings: &RunSettings, total_memory: u64) {
    let lift = |resource: Resource, wanted: u64| {
        // Only the superuser may raise a hard limit. `shortage` sees any limit that stays.
        if let Ok((_, hard)) = getrlimit(resource)
            && setrlimit(resource, wanted, wanted.max(hard)).is_err()
        {
            let _ = setrlimit(resource, wanted.min(hard), hard);
        }
    };
    // glibc gives every thread a stack of this size, which the kernel must be willing to reserve.
    lift(Resource::RLIMIT_STACK, settings.memory.min(total_memory / 2));
    lift(Resource::RLIMIT_NOFILE, 1_024);
    for resource in
        [Resource::RLIMIT_AS, Resource::RLIMIT_DATA, Resource::RLIMIT_FSIZE, Resource::RLIMIT_CPU]
    {
        lift(resource, u64::MAX);
    }
}

/// What the machine lacked that may explain why a run ended as it did.
pub(super) fn shortage(settings: &RunSettings, ending: &Ending, usage: Usage) -> Option<String> {
    let signal = match *ending {
        Ending::Exited(_) | Ending::TimeLimit => None,
        Ending::Killed(signal) => Signal::try_from(signal).ok(),
        _ => return None,
    };
    // A program that cannot write its answer may well exit as if it had.
    if let Err(error) = check_scratch_space() {
        return Some(error.to_string());
    }
    if matches!(ending, Ending::Exited(0)) {
        return None;
    }

    let limit = |resource: Resource| getrlimit(resource).map_or(u64::MAX, |(soft, _)| soft);
    let stack = limit(Resource::RLIMIT_STACK);
    let memory = limit(Resource::RLIMIT_AS).min(limit(Resource::RLIMIT_DATA));
    let lack = if signal.is_some() && stack < settings.memory && usage.memory >= stack / 2 {
        format!("its stack could not grow past {} (ulimit -s)", ByteSize(stack))
    } else if memory < settings.memory {
        format!("it could not take more than {} (ulimit -v or -d)", ByteSize(memory))
    } else if signal == Some(Signal::SIGXFSZ) && limit(Resource::RLIMIT_FSIZE) < settings.output {
        "it could not write as much as the output limit (ulimit -f)".to_owned()
    } else if signal.is_some()
        && usage.cpu.as_secs_f64().round() as u64 >= limit(Resource::RLIMIT_CPU)
    {
        "it could not use all its time (ulimit -t)".to_owned()
    } else if limit(Resource::RLIMIT_NOFILE) < DESCRIPTORS {
        format!("it could not open {DESCRIPTORS} files (ulimit -n)")
    } else {
        let error = check_threads(THREADS).err()?;
        format!("it could not start {THREADS} threads or processes (ulimit -u): {error}")
    };
    Some(format!("the run failed, but {lack}"))
}

fn check_scratch_space() -> io::Result<()> {
    scratch_file()?.write_all(b"\n").map_err(scratch_error)
}

/// Fails unless `count` more threads can exist at once.
pub fn check_threads(count: usize) -> io::Result<()> {
    let gate = RwLock::new(());
    thread::scope(|scope| {
        let _closed = gate.write();
        for _ in 0..count {
            thread::Builder::new()
                .stack_size(64 << 10)
                .spawn_scoped(scope, || drop(gate.read()))?;
        }
        Ok(())
    })
}
