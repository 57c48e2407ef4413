//! Measures a running program. Linux tells the most, through `/proc`; where that is missing, every
//! figure errs in the program's favour or falls back to the wall clock.

use std::collections::HashMap;
use std::ffi::OsString;
use std::fs;
use std::time::{Duration, Instant};

use sysinfo::Pid;

use super::process_tree::ProcessTree;

/// Measuring shared pages is slow, so it may take only about one part in this many of the time.
const MEASURING_SHARE: u32 = 20;

#[derive(Default)]
pub(super) struct Meter {
    pub(super) peak_memory: u64,
    next_full_measure: Option<Instant>,
    /// For each thread, how long it has run and how long it has waited for a core.
    threads: HashMap<OsString, [Duration; 2]>,
}

impl Meter {
    pub(super) fn sample_memory(&mut self, tree: &mut ProcessTree) {
        let resident = tree.resident_memory();
        let sizes = || resident.iter().map(|&(_, size)| size);
        self.peak_memory = sizes().fold(self.peak_memory, u64::max);
        let started = Instant::now();
        if sizes().sum::<u64>() <= self.peak_memory || self.next_full_measure > Some(started) {
            return;
        }
        // Shares shift when a process forks or ends in mid-count, so it takes two counts to agree.
        let count =
            || resident.iter().filter_map(|&(pid, _)| proportional_memory(pid)).sum::<u64>();
        self.peak_memory = self.peak_memory.max(count().min(count()));
        self.next_full_measure = Some(started + started.elapsed() * MEASURING_SHARE);
    }

    pub(super) fn sample_scheduling(&mut self, tree: &ProcessTree) {
        let folders =
            tree.members().filter_map(|pid| fs::read_dir(format!("/proc/{pid}/task")).ok());
        for thread in folders.flatten().flatten() {
            let text = fs::read_to_string(thread.path().join("schedstat")).unwrap_or_default();
            let mut times =
                text.split(' ').map_while(|nanos| nanos.parse().ok()).map(Duration::from_nanos);
            if let (Some(running), Some(waiting)) = (times.next(), times.next()) {
                self.threads.insert(thread.file_name(), [running, waiting]);
            }
        }
    }

    /// How much of `elapsed` is down to the program and not to waiting for a core.
    pub(super) fn own_time(&self, elapsed: Duration) -> Duration {
        let [running, waiting]: [Duration; 2] =
            [0, 1].map(|kind| self.threads.values().map(|times| times[kind]).sum());
        elapsed.saturating_sub(waiting).max(running).min(elapsed)
    }
}

/// A process's resident bytes, with each shared page divided among those who share it.
fn proportional_memory(pid: Pid) -> Option<u64> {
    let text = fs::read_to_string(format!("/proc/{pid}/smaps_rollup")).ok()?;
    let size = text.lines().find_map(|line| line.strip_prefix("Pss:")?.strip_suffix("kB"))?;
    Some(size.trim().parse::<u64>().ok()? * 1_024)
}
