//! The processes that descend from one program.
//!
//! Anywhere, they are the program's process group and whatever a scan has found below it. On Linux
//! orphans also become this process's children, so that none can slip away between two scans.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};
use std::{io, thread};

use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, waitpid};
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Listing every process is slow, so only one sample in this many looks for new members.
const SAMPLES_PER_SCAN: u32 = 5;
/// A process that has changed its user cannot be killed, and must not hold the grader for ever.
const KILL_WAIT: Duration = Duration::from_secs(5);

/// Every member is killed on drop.
pub(super) struct ProcessTree {
    group: nix::unistd::Pid,
    members: HashSet<Pid>,
    system: System,
    samples: u32,
}

impl ProcessTree {
    /// Starts `command` as the leader of a new process group.
    pub(super) fn spawn(command: &mut Command, system: System) -> io::Result<(Self, Child)> {
        #[cfg(target_os = "linux")]
        nix::sys::prctl::set_child_subreaper(true)?;
        let child = command.process_group(0).spawn()?;
        let group = nix::unistd::Pid::from_raw(child.id() as i32);
        Ok((
            Self { group, members: HashSet::from([Pid::from_u32(child.id())]), system, samples: 0 },
            child,
        ))
    }

    pub(super) fn members(&self) -> impl Iterator<Item = Pid> {
        self.members.iter().copied()
    }

    /// The resident bytes of each member.
    pub(super) fn resident_memory(&mut self) -> Vec<(Pid, u64)> {
        self.samples += 1;
        if self.samples.is_multiple_of(SAMPLES_PER_SCAN) {
            self.scan();
        }
        let members: Vec<Pid> = self.members.iter().copied().collect();
        self.refresh(
            ProcessesToUpdate::Some(&members),
            ProcessRefreshKind::nothing().with_memory(),
        );
        let size = |pid: Pid| Some((pid, self.system.process(pid)?.memory()));
        members.into_iter().filter_map(size).collect()
    }

    fn refresh(&mut self, which: ProcessesToUpdate, what: ProcessRefreshKind) {
        self.system.refresh_processes_specifics(which, true, what.without_tasks());
        // A number that has left the table may be given to a stranger.
        self.members.retain(|&member| self.system.process(member).is_some());
    }

    /// Looks for new members.
    pub(super) fn scan(&mut self) {
        self.refresh(ProcessesToUpdate::All, ProcessRefreshKind::nothing());
        let supervisor = Pid::from_u32(std::process::id());
        loop {
            let is_new = |pid: &Pid, parent: Pid| {
                (parent == supervisor || self.members.contains(&parent))
                    && !self.members.contains(pid)
            };
            let all = self.system.processes().iter();
            let found: Vec<Pid> = all
                .filter(|(pid, process)| process.parent().is_some_and(|parent| is_new(pid, parent)))
                .map(|(&pid, _)| pid)
                .collect();
            if found.is_empty() {
                return;
            }
            self.members.extend(found);
        }
    }
}

impl Drop for ProcessTree {
    /// Also waits for the members that are this process's children.
    fn drop(&mut self) {
        let _ = killpg(self.group, Signal::SIGKILL);
        // Where orphans do not become our children, only a scan shows whether any is left.
        let (started, mut must_scan) = (Instant::now(), self.members.len() > 1);
        while (reap_and_see_children() || must_scan) && started.elapsed() < KILL_WAIT {
            must_scan = false;
            self.scan();
            for member in &self.members {
                let _ = kill(nix::unistd::Pid::from_raw(member.as_u32() as i32), Signal::SIGKILL);
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}

fn reap_and_see_children() -> bool {
    loop {
        match waitpid(None, Some(WaitPidFlag::WNOHANG)) {
            Ok(WaitStatus::StillAlive) => return true,
            Ok(_) => {}
            Err(_) => return false,
        }
    }
}
