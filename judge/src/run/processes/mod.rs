//! The processes that descend from one program.

#[cfg(target_os = "linux")]
mod linux;
mod member;
mod portable;

use std::time::{Duration, Instant};
use std::{io, thread};

use nix::sys::signal::{Signal, kill, killpg};
use nix::unistd::Pid;

pub(super) use self::member::{MOST_PROCESSES, MOST_THREADS, ProcessSnapshot, Wait};
use super::protocol::Ending;

/// A process that has changed its user cannot be killed, and must not hold the grader for ever.
const KILL_WAIT: Duration = Duration::from_secs(5);

impl ProcessSnapshot {
    /// Its resident bytes, with each shared page divided among those who share it.
    pub(super) fn proportional_bytes(&self) -> Option<u64> {
        #[cfg(target_os = "linux")]
        return linux::proportional_bytes(self.pid);
        #[cfg(not(target_os = "linux"))]
        None
    }

    /// One for each thread, or none if the system does not tell.
    pub(super) fn waits(&self) -> Vec<Wait> {
        #[cfg(target_os = "linux")]
        return linux::waits(self.pid);
        #[cfg(not(target_os = "linux"))]
        Vec::new()
    }
}

/// On Linux, makes orphans this process's children, so that none can slip away.
pub(super) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    Ok(())
}

/// Every member is killed on drop.
pub(super) struct ProcessTree {
    leader: Pid,
    scanner: portable::Scanner,
}

impl ProcessTree {
    /// `leader` is this process's only child, and leads a process group.
    pub(super) fn of(leader: Pid) -> Self {
        Self { leader, scanner: portable::Scanner::default() }
    }

    pub(super) fn leader(&self) -> Pid {
        self.leader
    }

    pub(super) fn members(&mut self) -> Vec<ProcessSnapshot> {
        #[cfg(target_os = "linux")]
        if let Some(members) = linux::descendants() {
            return members;
        }
        self.scanner.descendants(self.leader)
    }

    /// Waits for the children that have ended. Returns the leader's ending if it is among them, and
    /// whether any child is left.
    pub(super) fn reap(&self) -> (Option<Ending>, bool) {
        let mut ending = None;
        loop {
            // nix has no name for a real-time signal, and would lose the child that it has ended.
            let Ok(ended) = rustix::process::wait(rustix::process::WaitOptions::NOHANG) else {
                return (ending, false);
            };
            let Some((pid, status)) = ended else { return (ending, true) };
            if pid.as_raw_pid() == self.leader.as_raw() {
                let killed = status.terminating_signal().map(Ending::Killed);
                ending = status.exit_status().map(Ending::Exited).or(killed);
            }
        }
    }
}

impl Drop for ProcessTree {
    fn drop(&mut self) {
        // In Linux's sandbox no process can leave the group, so this ends them all at once.
        let _ = killpg(self.leader, Signal::SIGKILL);
        let (started, mut must_scan) = (Instant::now(), self.scanner.has_seen_children());
        while (self.reap().1 || must_scan) && started.elapsed() < KILL_WAIT {
            must_scan = false;
            for member in self.members() {
                let _ = kill(member.pid, Signal::SIGKILL);
            }
            thread::sleep(Duration::from_millis(1));
        }
    }
}
