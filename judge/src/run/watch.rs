//! Measures a running program, and ends it at the first limit that it passes.

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};
use std::{fs, thread};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use super::meter::{DelayMeter, MemoryMeter};
use super::named_files::size_of_output;
use super::process_tree::ProcessTree;
use super::protocol::{Ending, RunRequest};
use crate::verdict::Usage;

const SAMPLE_INTERVAL: Duration = Duration::from_millis(10);
const DELAY_INTERVAL: Duration = Duration::from_millis(50);
/// A peak up to this may be that of our own pages, which a program starts from.
const STARTING_MEMORY: u64 = 3 << 20;
/// A run that waits for cores is given up at this many times its limit.
const MOST_SLOWDOWN: u32 = 20;

pub(super) struct WatchedRun<'a> {
    request: &'a RunRequest,
    grader: &'a UnixStream,
    outputs: [&'a fs::File; 2],
    output_file: Option<&'a Path>,
    started: Instant,
    memory: MemoryMeter,
    delay: DelayMeter,
    next_delay_sample: Duration,
}

impl<'a> WatchedRun<'a> {
    /// The clock starts now.
    pub(super) fn new(
        request: &'a RunRequest,
        grader: &'a UnixStream,
        outputs: [&'a fs::File; 2],
        output_file: Option<&'a Path>,
    ) -> Self {
        Self {
            request,
            grader,
            outputs,
            output_file,
            started: Instant::now(),
            memory: MemoryMeter::default(),
            delay: DelayMeter::default(),
            next_delay_sample: DELAY_INTERVAL,
        }
    }

    /// The time that it has lost in waiting for a core, if this system tells.
    pub(super) fn delay(&self) -> Option<Duration> {
        self.delay.delay()
    }

    /// It polls, since a thread to wait on is one more thing that a strained machine may refuse.
    pub(super) fn until_ended(
        &mut self,
        mut tree: ProcessTree,
        mut child: Child,
    ) -> io::Result<(Ending, Usage)> {
        self.grader.set_nonblocking(true)?;
        let mut next_sample = SAMPLE_INTERVAL;
        let (ending, time) = loop {
            let (status, time) = (child.try_wait()?, self.started.elapsed());
            if let Some(status) = status {
                let killed = || Ending::Killed(status.signal().unwrap_or(0));
                break (status.code().map_or_else(killed, Ending::Exited), time);
            }
            if time >= next_sample {
                next_sample = time + SAMPLE_INTERVAL;
                if let Some(ending) = self.sample(&mut tree, time)? {
                    break (ending, time);
                }
            }
            // Short sleeps at first time a short run closely.
            thread::sleep((time / 16).clamp(Duration::from_micros(100), SAMPLE_INTERVAL));
        };
        drop(tree);

        // Sampling misses short peaks; the kernel knows that of the largest process.
        let children = getrusage(UsageWho::RUSAGE_CHILDREN)?;
        let peak = children.max_rss() as u64 * if cfg!(target_os = "macos") { 1 } else { 1_024 };
        let memory = if peak > STARTING_MEMORY {
            self.memory.peak.max(peak)
        } else if self.memory.peak > 0 {
            self.memory.peak
        } else {
            // Too short for a sample, the run has only this bound, which must not fail it.
            peak.min(self.request.settings.memory)
        };
        let cpu = (children.user_time() + children.system_time()).num_microseconds() as u64;
        let usage = Usage { time, cpu: Duration::from_micros(cpu), memory };
        Ok((self.excess(time, memory)?.unwrap_or(ending), usage))
    }

    fn sample(&mut self, tree: &mut ProcessTree, time: Duration) -> io::Result<Option<Ending>> {
        let is_grader_waiting = self
            .grader
            .read(&mut [0])
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        if !is_grader_waiting {
            return Ok(Some(Ending::Stopped));
        }
        self.memory.sample(tree);
        if self.request.is_alone {
            // Short-lived children wait for cores too.
            tree.scan();
        }
        if self.request.is_alone || time >= self.next_delay_sample || self.is_out_of_time(time) {
            self.next_delay_sample = time + DELAY_INTERVAL;
            self.delay.sample(tree, time);
        }
        self.excess(time, self.memory.peak)
    }

    fn is_out_of_time(&self, time: Duration) -> bool {
        let excused = if self.request.is_alone { self.delay.delay() } else { None };
        time > self.request.settings.time + excused.unwrap_or_default()
    }

    fn excess(&self, time: Duration, memory: u64) -> io::Result<Option<Ending>> {
        let (limits, [stdout, stderr]) = (&self.request.settings, self.outputs);
        let written = [
            stdout.metadata()?.len(),
            stderr.metadata()?.len(),
            self.output_file.and_then(size_of_output).unwrap_or(0),
        ];
        Ok(if memory > limits.memory {
            Some(Ending::MemoryLimit)
        } else if written.into_iter().fold(0, u64::saturating_add) > limits.output {
            Some(Ending::OutputLimit)
        } else if self.is_out_of_time(time) {
            Some(Ending::TimeLimit)
        } else if time > limits.time * MOST_SLOWDOWN {
            Some(Ending::Unfair("the machine is too busy to give the run its time".to_owned()))
        } else {
            None
        })
    }
}
