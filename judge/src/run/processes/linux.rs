//! A run's processes as `/proc` shows them.

use std::collections::HashMap;
use std::fmt::Display;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::time::Duration;

use nix::unistd::Pid;
use procfs::process::Process;

use super::{MOST_PROCESSES, MOST_THREADS, ProcessSnapshot, Wait};
use crate::files::FileId;

/// This process's descendants, each before its children. Nothing if the kernel does not list children.
pub(super) fn descendants() -> Option<Vec<ProcessSnapshot>> {
    let mut waiting = Process::myself().ok()?.task_main_thread().ok()?.children().ok()?;
    // The supervisor has the run's standard streams open too, and counts them itself.
    let (streams, mut members) = (unnamed_files("self"), Vec::new());
    while let Some(pid) = waiting.pop().filter(|_| members.len() <= MOST_PROCESSES) {
        members.extend(member(pid as i32, &streams, &mut waiting));
    }
    Some(members)
}

/// Nothing if it has just ended.
fn member(
    pid: i32,
    streams: &HashMap<FileId, u64>,
    children: &mut Vec<u32>,
) -> Option<ProcessSnapshot> {
    let process = Process::new(pid).ok()?;
    let (stat, mut wants_core, mut pages) = (process.stat().ok()?, false, 0);
    for thread in process.tasks().ok()?.flatten().take(MOST_THREADS) {
        if let Ok(stat) = thread.stat() {
            wants_core |= stat.state == 'R';
            // Once the first thread has ended, only the others show the process's memory.
            pages = pages.max(stat.rss);
        }
        children.extend(thread.children().unwrap_or_default());
    }
    let time = |ticks: u64| Duration::from_millis(ticks * 1_000 / procfs::ticks_per_second());
    let mut unnamed = unnamed_files(pid);
    unnamed.retain(|file, _| !streams.contains_key(file));
    Some(ProcessSnapshot {
        pid: Pid::from_raw(pid),
        threads: stat.num_threads as usize,
        resident_bytes: pages * procfs::page_size(),
        cpu: time(stat.utime + stat.stime),
        children_cpu: time((stat.cutime + stat.cstime) as u64),
        wants_core,
        unnamed_bytes: unnamed.values().sum(),
    })
}

/// The size of each file that a process has open and that has no name.
fn unnamed_files(process: impl Display) -> HashMap<FileId, u64> {
    let descriptors = fs::read_dir(format!("/proc/{process}/fd")).into_iter().flatten().flatten();
    let files = descriptors.filter_map(|descriptor| fs::metadata(descriptor.path()).ok());
    let unnamed = files.filter(|file| file.is_file() && file.nlink() == 0);
    unnamed.map(|file| (FileId::of(&file), file.len())).collect()
}

pub(super) fn proportional_bytes(pid: Pid) -> Option<u64> {
    let rollup = Process::new(pid.as_raw()).ok()?.smaps_rollup().ok()?.memory_map_rollup;
    rollup.iter().next()?.extension.map.get("Pss").copied()
}

/// It goes by the names of the kernel's functions in which the threads are blocked.
pub(super) fn waits(pid: Pid) -> Vec<Wait> {
    let of_thread = |thread: fs::DirEntry| match fs::read_to_string(thread.path().join("wchan")) {
        Ok(name) if name.contains("nanosleep") => Wait::Clock,
        Ok(name) if name.ends_with("pipe_read") => Wait::Pipe,
        Ok(name) if name == "do_wait" => Wait::Child,
        _ => Wait::Unknown,
    };
    let threads = fs::read_dir(format!("/proc/{pid}/task")).into_iter().flatten().flatten();
    threads.take(MOST_THREADS).map(of_thread).collect()
}
