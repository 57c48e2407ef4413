//! A run's processes as any system shows them: its process group, and whatever a scan of all
//! processes has found below that.

use std::collections::HashSet;
use std::time::Duration;

use nix::unistd::{Pid, getpgid};
use sysinfo::{ProcessRefreshKind, ProcessesToUpdate, System};

use super::ProcessSnapshot;

#[derive(Default)]
pub(super) struct Scanner {
    system: Option<System>,
    known: HashSet<sysinfo::Pid>,
}

impl Scanner {
    pub(super) fn has_seen_children(&self) -> bool {
        self.known.len() > 1
    }

    pub(super) fn descendants(&mut self, leader: Pid) -> Vec<ProcessSnapshot> {
        self.system = self.system.take().or_else(|| System::new().ok());
        let Some(system) = &mut self.system else { return Vec::new() };
        let what = ProcessRefreshKind::nothing().without_tasks();
        system.refresh_processes_specifics(ProcessesToUpdate::All, true, what);
        // A number that has left the table may be given to a stranger.
        self.known.retain(|&pid| system.process(pid).is_some());
        let unix = |pid: sysinfo::Pid| Pid::from_raw(pid.as_u32() as i32);
        let all = system.processes();
        self.known.extend(all.keys().filter(|&&pid| getpgid(Some(unix(pid))) == Ok(leader)));
        while let Some((&child, _)) = all.iter().find(|(pid, process)| {
            !self.known.contains(pid) && process.parent().is_some_and(|of| self.known.contains(&of))
        }) {
            self.known.insert(child);
        }

        let known = Vec::from_iter(self.known.iter().copied());
        let what = what.with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&known), true, what);
        let member = |process: &sysinfo::Process| ProcessSnapshot {
            pid: unix(process.pid()),
            threads: 1,
            resident_bytes: process.memory(),
            cpu: Duration::from_millis(process.accumulated_cpu_time()),
            children_cpu: Duration::ZERO,
            wants_core: false,
            unnamed_bytes: 0,
        };
        known.into_iter().filter_map(|pid| system.process(pid)).map(member).collect()
    }
}

#[cfg(test)]
mod tests {
    use std::io::Read;
    use std::os::unix::process::CommandExt;
    use std::process::{Command, Stdio};

    use super::*;

    #[test]
    fn a_scan_finds_the_children_and_the_orphans_of_a_group() {
        let mut shell = Command::new("sh");
        shell.args(["-c", "(sleep 60 &); sleep 60 & echo; wait"]).stdout(Stdio::piped());
        let mut shell = shell.process_group(0).spawn().unwrap();
        shell.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
        let leader = Pid::from_raw(shell.id() as i32);
        let members = Scanner::default().descendants(leader);
        nix::sys::signal::killpg(leader, nix::sys::signal::SIGKILL).unwrap();
        shell.wait().unwrap();
        assert_eq!(members.len(), 3);
        assert!(members.iter().any(|member| member.pid == leader && member.resident_bytes > 0));
    }
}
