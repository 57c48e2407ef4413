//! Measures a running program, and ends it at the first limit that it passes.

use std::collections::HashMap;
use std::io;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use nix::unistd::Pid;

use super::processes::{MOST_PROCESSES, MOST_THREADS, ProcessSnapshot, ProcessTree};
use super::protocol::{Ending, Part, RunRequest};
use super::turns::Turns;
use super::{RunLimits, folder};
use crate::verdict::Usage;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
/// The most that we may touch between measuring a program's starting memory and starting it.
const STARTING_SLACK: u64 = 1 << 20;
/// A run that waits for cores is given up at this many times its wall time.
const MOST_SLOWDOWN: u32 = 10;
/// Measuring shared pages is slow, so it may take only about one part in this many of the time.
const MEASURING_SHARE: u32 = 20;

pub(super) struct RunWatch<'a> {
    limits: RunLimits,
    part: Option<Part>,
    turns: Turns,
    grader: &'a UnixStream,
    streams: [Option<&'a fs::File>; 2],
    /// The run's own folder, and its size at the start.
    folder: Option<(&'a Path, u64)>,
    /// So far.
    usage: Usage,
    /// The time in which it was on a core, or waited for one.
    busy: Duration,
    /// That of every process seen. The kernel forgets a child that its parent does not wait for.
    cpu_by_process: HashMap<Pid, Duration>,
    next_shared_count: Instant,
    started: Instant,
}

impl<'a> RunWatch<'a> {
    /// The clock starts now.
    pub(super) fn new(
        &RunRequest { limits, part, .. }: &RunRequest,
        grader: &'a UnixStream,
        streams: [Option<&'a fs::File>; 2],
        folder: Option<&'a Path>,
    ) -> Self {
        let folder = folder.map(|path| (path, folder::size_of(path, u64::MAX)));
        let (usage, busy, cpu_by_process) = Default::default();
        let started = Instant::now();
        Self {
            limits,
            part,
            turns: Turns::default(),
            grader,
            streams,
            folder,
            usage,
            busy,
            cpu_by_process,
            next_shared_count: started,
            started,
        }
    }

    /// It polls, since a thread to wait on is one more thing that a strained machine may refuse.
    pub(super) fn until_ended(
        &mut self,
        mut tree: ProcessTree,
        starting_memory: u64,
    ) -> io::Result<(Ending, Usage)> {
        self.grader.set_nonblocking(true)?;
        let ending = loop {
            let (ending, time) = (tree.reap().0, self.started.elapsed());
            if let Some(ending) = ending {
                self.usage.time = time;
                break ending;
            }
            if time >= self.usage.time + SAMPLE_INTERVAL
                && let Some(ending) = self.sample(&tree.members(), time)?
            {
                break ending;
            }
            // Short sleeps at first time a short run closely.
            thread::sleep((time / 16).clamp(Duration::from_micros(100), SAMPLE_INTERVAL));
        };
        drop(tree);

        // Sampling misses short peaks; the kernel knows that of the largest process.
        let (cpu, peak) = kernel_usage(UsageWho::RUSAGE_CHILDREN)?;
        if peak > starting_memory + STARTING_SLACK {
            self.usage.memory = self.usage.memory.max(peak);
        } else if self.usage.memory == 0 {
            // Too short for a sample, the run has only this bound, which must not fail it.
            self.usage.memory = peak.min(self.limits.memory);
        }
        self.usage.cpu = self.usage.cpu.max(cpu);
        let excess = if ending == Ending::Stopped { None } else { self.excess(0)? };
        Ok((excess.unwrap_or(ending), self.usage))
    }

    /// The bytes in its streams and its folder. The count may stop once it is past the limit.
    pub(super) fn written(&self) -> io::Result<u64> {
        let grown = |(path, before): (&Path, u64)| {
            folder::size_of(path, before.saturating_add(self.limits.output)).saturating_sub(before)
        };
        let mut streams = self.streams.iter().flatten();
        streams.try_fold(self.folder.map_or(0, grown), |sum, stream| {
            Ok(sum.saturating_add(stream.metadata()?.len()))
        })
    }

    fn sample(
        &mut self,
        members: &[ProcessSnapshot],
        time: Duration,
    ) -> io::Result<Option<Ending>> {
        if !self.turns.hear(self.grader) {
            return Ok(Some(Ending::Stopped));
        } else if self.part.is_some_and(|part| self.turns.is_deadlocked(part, self.grader, members))
        {
            return Ok(Some(Ending::Deadlock));
        }
        if members.iter().any(|member| member.wants_core) {
            self.busy += time - self.usage.time;
        }
        self.usage.time = time;
        let threads: usize = members.iter().map(|member| member.threads).sum();
        if members.len() > MOST_PROCESSES || threads > MOST_THREADS {
            return Ok(Some(Ending::ProcessLimit));
        }
        self.count_cpu(members)?;
        self.count_memory(members);

        let waited = self.busy.saturating_sub(self.usage.cpu);
        let time = time.saturating_sub(self.turns.thinking);
        if let Some(excess) =
            self.excess(members.iter().map(|member| member.unnamed_bytes).sum())?
        {
            Ok(Some(excess))
        } else if time.saturating_sub(waited) > self.limits.wall_time() {
            Ok(Some(Ending::WallTimeLimit))
        } else if time > self.limits.wall_time() * MOST_SLOWDOWN {
            Err(io::Error::other("the machine is too busy to give the run its time"))
        } else {
            Ok(None)
        }
    }

    /// Either sum can miss a process, and neither counts one twice.
    fn count_cpu(&mut self, members: &[ProcessSnapshot]) -> io::Result<()> {
        self.cpu_by_process.extend(members.iter().map(|member| (member.pid, member.cpu)));
        let living: Duration = members.iter().map(|member| member.cpu + member.children_cpu).sum();
        let sums = [
            living + kernel_usage(UsageWho::RUSAGE_CHILDREN)?.0,
            self.cpu_by_process.values().sum(),
        ];
        self.usage.cpu = sums.into_iter().fold(self.usage.cpu, Duration::max);
        Ok(())
    }

    fn count_memory(&mut self, members: &[ProcessSnapshot]) {
        let (sizes, peak) =
            (members.iter().map(|member| member.resident_bytes), &mut self.usage.memory);
        *peak = sizes.clone().fold(*peak, u64::max);
        let started = Instant::now();
        if sizes.sum::<u64>() > *peak && started >= self.next_shared_count {
            // Shares shift when a process forks or ends in mid-count, so it takes two counts to agree.
            let count =
                || members.iter().filter_map(ProcessSnapshot::proportional_bytes).sum::<u64>();
            *peak = count().min(count()).max(*peak);
            self.next_shared_count = started + started.elapsed() * MEASURING_SHARE;
        }
    }

    fn excess(&self, unnamed_bytes: u64) -> io::Result<Option<Ending>> {
        Ok(if self.usage.memory > self.limits.memory {
            Some(Ending::MemoryLimit)
        } else if self.written()?.saturating_add(unnamed_bytes) > self.limits.output {
            Some(Ending::OutputLimit)
        } else {
            (self.usage.cpu > self.limits.time).then_some(Ending::TimeLimit)
        })
    }
}

/// The processor time of some processes, and the peak of memory of the largest.
pub(super) fn kernel_usage(whose: UsageWho) -> io::Result<(Duration, u64)> {
    let usage = getrusage(whose)?;
    let cpu = (usage.user_time() + usage.system_time()).num_microseconds() as u64;
    let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
    Ok((Duration::from_micros(cpu), usage.max_rss() as u64 * unit))
}
