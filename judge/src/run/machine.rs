//! What the machine and the grader's shell allow a program. A failure that these may have caused is
//! not the program's.

use std::io::{self, Write};
use std::thread;

use bytesize::ByteSize;
use nix::sys::resource::{RLIM_INFINITY, Resource, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use parking_lot::RwLock;

use super::RunSettings;
use super::protocol::{Ending, RunResult};
use crate::files::{scratch_error, scratch_file};

/// What an ordinary runtime, such as Java's, may need.
const THREADS: usize = 32;
const DESCRIPTORS: u64 = 32;
const USUAL_STACK: u64 = 8 << 20;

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
    lift(Resource::RLIMIT_NOFILE, 1_024);
    for resource in
        [Resource::RLIMIT_AS, Resource::RLIMIT_DATA, Resource::RLIMIT_FSIZE, Resource::RLIMIT_CPU]
    {
        lift(resource, RLIM_INFINITY);
    }
    // glibc gives every thread a stack of this size too, and there must be room to reserve them.
    let room = (total_memory / 2).min(address_space() / (2 * THREADS as u64));
    lift(Resource::RLIMIT_STACK, settings.memory.min(room).max(USUAL_STACK));
}

fn limit(resource: Resource) -> u64 {
    getrlimit(resource).map_or(RLIM_INFINITY, |(soft, _)| soft)
}

fn address_space() -> u64 {
    limit(Resource::RLIMIT_AS).min(limit(Resource::RLIMIT_DATA))
}

/// What the machine lacked that may explain why a run ended as it did.
pub(super) fn shortage(settings: &RunSettings, outcome: &RunResult) -> Option<String> {
    let RunResult { ending, usage, stderr, .. } = outcome;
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

    let (stack, memory) = (limit(Resource::RLIMIT_STACK), address_space());
    let says = |words: &str| stderr.cause.as_ref().is_some_and(|cause| cause.contains(words));
    let was_refused =
        ["Memory", "memory", "alloc", "temporarily unavailable"].into_iter().any(says);
    // Rust catches an overflow of the stack, and aborts.
    let may_have_overflowed =
        matches!(signal, Some(Signal::SIGSEGV | Signal::SIGBUS)) || says("stack overflow");
    let lack = if may_have_overflowed && stack < settings.memory && usage.memory >= stack / 10 * 9 {
        format!("its stack could not grow past {} (ulimit -s or -v)", ByteSize(stack))
    } else if memory < settings.memory || (memory < RLIM_INFINITY && was_refused) {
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
