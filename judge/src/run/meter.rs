//! Measures a running program. Linux tells the most, through `/proc`; where that is missing, memory
//! errs in the program's favour and time falls back to the wall clock.

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use sysinfo::Pid;

use super::process_tree::ProcessTree;

/// Measuring shared pages is slow, so it may take only about one part in this many of the time.
const MEASURING_SHARE: u32 = 20;

#[derive(Default)]
pub(super) struct MemoryMeter {
    pub(super) peak: u64,
    next_full_measure: Option<Instant>,
}

impl MemoryMeter {
    pub(super) fn sample(&mut self, tree: &mut ProcessTree) {
        let resident = tree.resident_memory();
        let sizes = || resident.iter().map(|&(_, size)| size);
        self.peak = sizes().fold(self.peak, u64::max);
        let started = Instant::now();
        if sizes().sum::<u64>() <= self.peak || self.next_full_measure > Some(started) {
            return;
        }
        // Shares shift when a process forks or ends in mid-count, so it takes two counts to agree.
        let count =
            || resident.iter().filter_map(|&(pid, _)| proportional_memory(pid)).sum::<u64>();
        self.peak = self.peak.max(count().min(count()));
        self.next_full_measure = Some(started + started.elapsed() * MEASURING_SHARE);
    }
}

/// A process's resident bytes, with each shared page divided among those who share it.
fn proportional_memory(pid: Pid) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let size = text.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(size.trim().parse::<u64>().ok()? * 1_024)
}

/// What the scheduler says of one thread.
#[derive(Clone, Copy, Default)]
struct ThreadTimes {
    running: Duration,
    waiting: Duration,
    wants_core: bool,
}

impl ThreadTimes {
    fn read(folder: &Path) -> Option<Self> {
        let [times, status] = ["schedstat", "stat"].map(|name| fs::read(folder.join(name)).ok());
        let times = String::from_utf8(times?).ok()?;
        let mut times = times.split(' ').map(|nanos| nanos.parse().map(Duration::from_nanos).ok());
        Some(Self {
            running: times.next()??,
            waiting: times.next()??,
            wants_core: status?.rsplit(|&byte| byte == b')').next()?.starts_with(b" R"),
        })
    }
}

/// How many cores a thread can use, which `taskset` may make fewer than we can.
fn allowed_cores(thread: &Path) -> Option<u32> {
    let status = fs::read(thread.join("status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let mask = status.lines().find_map(|line| line.strip_prefix("Cpus_allowed:"))?;
    let cores: u32 = mask.chars().filter_map(|digit| digit.to_digit(16)).map(u32::count_ones).sum();
    Some(cores.clamp(1, thread::available_parallelism().ok()?.get() as u32))
}

/// Measures the time that a program loses because other processes have the cores.
#[derive(Default)]
pub(super) struct DelayMeter {
    threads: HashMap<OsString, ThreadTimes>,
    sampled_at: Duration,
    /// While it wanted cores: the time that has passed, and what that would have taken with them.
    busy: Duration,
    needed: Duration,
    /// The time that its threads have waited, as the scheduler counts it once they get a core.
    waiting: Duration,
    /// The time in which it wanted a core and got none, which a short-lived thread never reports.
    stalled: Duration,
}

impl DelayMeter {
    pub(super) fn sample(&mut self, tree: &ProcessTree, time: Duration) {
        let folders =
            tree.members().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/task")).ok());
        let (mut running, mut wanted_cores, mut runnable) = (Duration::ZERO, 0, None);
        for thread in folders.flatten().flatten() {
            let Some(now) = ThreadTimes::read(&thread.path()) else { continue };
            let before = self.threads.insert(thread.file_name(), now).unwrap_or_default();
            running += now.running.saturating_sub(before.running);
            self.waiting += now.waiting.saturating_sub(before.waiting);
            if now.wants_core {
                wanted_cores += 1;
                runnable = Some(thread.path());
            }
        }
        if wanted_cores > 1 {
            wanted_cores =
                wanted_cores.min(runnable.and_then(|thread| allowed_cores(&thread)).unwrap_or(1));
        }
        if wanted_cores > 0 {
            if running < (time - self.sampled_at) / 50 {
                self.stalled += time - self.sampled_at;
            }
            self.busy += time - self.sampled_at;
            self.needed += running / wanted_cores;
        }
        self.sampled_at = time;
    }

    /// Nothing if this system does not tell.
    pub(super) fn delay(&self) -> Option<Duration> {
        // Each figure alone can be too high: the first for a program that sleeps between samples,
        // the second for one whose threads wait for each other's cores.
        (!self.threads.is_empty())
            .then(|| self.busy.saturating_sub(self.needed).min(self.waiting.max(self.stalled)))
    }
}
