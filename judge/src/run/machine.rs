//! What the machine and the grader's shell allow a program. A failure that these may have caused is
//! not the program's.

use std::io::{self, Write};
use std::thread;

use bytesize::ByteSize;
use nix::sys::resource::{RLIM_INFINITY, Resource, UsageWho, getrlimit, setrlimit};
use nix::sys::signal::Signal;
use parking_lot::RwLock;
use sysinfo::{MemoryRefreshKind, System};

use super::RunLimits;
use super::protocol::{Ending, RunResult};
use super::watch::kernel_usage;
use crate::files::{scratch_error, scratch_file};

/// What an ordinary runtime, such as Java's, may need.
const THREADS: usize = 32;
const DESCRIPTORS: u64 = 32;
const USUAL_STACK: u64 = 8 << 20;
/// The most that macOS allows. A program that overflows such a stack is at fault itself.
const FAIR_STACK: u64 = 65_520 << 10;

/// The machine as one run found it.
pub(super) struct MachineState {
    limits: RunLimits,
    memory_kills: Option<i64>,
}

impl MachineState {
    /// Lifts the limits that the program would inherit from the grader's shell, as far as is allowed.
    pub(super) fn prepare(limits: RunLimits) -> io::Result<Self> {
        use Resource::{RLIMIT_AS, RLIMIT_CPU, RLIMIT_DATA, RLIMIT_FSIZE};
        lift(Resource::RLIMIT_NOFILE, 1_024);
        for resource in [RLIMIT_AS, RLIMIT_DATA, RLIMIT_FSIZE, RLIMIT_CPU] {
            lift(resource, RLIM_INFINITY);
        }
        let mut system = System::new().map_err(io::Error::other)?;
        system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
        // glibc gives every thread a stack of this size too, and there must be room to reserve them.
        let room = (system.total_memory() / 2).min(address_space() / (2 * THREADS as u64));
        lift(Resource::RLIMIT_STACK, limits.memory.min(room).max(USUAL_STACK));
        Ok(Self { limits, memory_kills: memory_kills() })
    }

    /// What the machine lacked that may explain why a run, which wrote so many bytes, ended as it did.
    pub(super) fn shortage(&self, result: &RunResult, written: u64) -> Option<String> {
        let RunResult { ending, usage, stderr } = result;
        let signal = match *ending {
            Ending::Exited(_) | Ending::WallTimeLimit => None,
            Ending::Killed(signal) => Signal::try_from(signal).ok(),
            _ => return None,
        };
        // A program that cannot write its answer may well exit as if it had.
        if let Err(error) =
            scratch_file().and_then(|mut file| file.write_all(b"\n").map_err(scratch_error))
        {
            return Some(error.to_string());
        }
        if written >= limit(Resource::RLIMIT_FSIZE) {
            return Some("the run could not write as much as it may (ulimit -f)".to_owned());
        }
        if *ending == Ending::Exited(0) {
            return None;
        }

        let stack = limit(Resource::RLIMIT_STACK);
        // Rust catches an overflow of the stack, and aborts.
        let may_have_overflowed = matches!(signal, Some(Signal::SIGSEGV | Signal::SIGBUS))
            || stderr.cause.as_ref().is_some_and(|cause| cause.contains("stack overflow"));
        let lack = if may_have_overflowed
            && stack < self.limits.memory.min(FAIR_STACK)
            && kernel_usage(UsageWho::RUSAGE_CHILDREN).is_ok_and(|(_, peak)| peak >= stack / 10 * 9)
        {
            format!("its stack could not grow past {} (ulimit -s or -v)", ByteSize(stack))
        } else if address_space() < RLIM_INFINITY {
            format!(
                "it could not reserve more than {} (ulimit -v or -d)",
                ByteSize(address_space())
            )
        } else if signal.is_some()
            && usage.cpu.as_secs_f64().round() as u64 >= limit(Resource::RLIMIT_CPU)
        {
            "it could not use all its time (ulimit -t)".to_owned()
        } else if memory_kills() != self.memory_kills {
            "the machine or its container ran out of memory meanwhile".to_owned()
        } else if signal == Some(Signal::SIGKILL) {
            "it was killed from outside (SIGKILL)".to_owned()
        } else if limit(Resource::RLIMIT_NOFILE) < DESCRIPTORS {
            format!("it could not open {DESCRIPTORS} files (ulimit -n)")
        } else {
            let error = check_threads(THREADS).err()?;
            format!("it could not start {THREADS} threads or processes (ulimit -u): {error}")
        };
        Some(format!("the run failed, but {lack}"))
    }
}

fn lift(resource: Resource, wanted: u64) {
    // Only the superuser may raise a hard limit. `shortage` sees any limit that stays.
    if let Ok((_, hard)) = getrlimit(resource)
        && setrlimit(resource, wanted, wanted.max(hard)).is_err()
    {
        let _ = setrlimit(resource, wanted.min(hard), hard);
    }
}

fn limit(resource: Resource) -> u64 {
    getrlimit(resource).map_or(RLIM_INFINITY, |(soft, _)| soft)
}

fn address_space() -> u64 {
    limit(Resource::RLIMIT_AS).min(limit(Resource::RLIMIT_DATA))
}

/// How many processes the kernel has killed for lack of memory, if it tells. The victim may be a
/// compiler's child, whose death shows only as an exit status.
fn memory_kills() -> Option<i64> {
    #[cfg(target_os = "linux")]
    return procfs::vmstat().ok()?.remove("oom_kill");
    #[cfg(not(target_os = "linux"))]
    None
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
