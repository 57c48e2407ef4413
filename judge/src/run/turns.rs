//! Follows whose turn it is in a dialogue, for the supervisor of one side.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::processes::{ProcessSnapshot, Wait};
use super::protocol::Part;

/// So many ticks of the grader in a row, which take about a second, show a deadlock.
const IDLE_TICKS: u32 = 32;

#[derive(Default)]
pub(super) struct Turns {
    /// The time that the judge has taken.
    pub(super) thinking: Duration,
    /// How often in a row the judge has waited for a program that did nothing.
    idle_ticks: u32,
    last_cpu: Duration,
}

impl Turns {
    /// Takes what the grader has said. It is false once the grader has closed its end.
    pub(super) fn hear(&mut self, mut grader: &UnixStream) -> bool {
        let mut ticks = Vec::new();
        let is_open = grader
            .read_to_end(&mut ticks)
            .is_err_and(|error| error.kind() == io::ErrorKind::WouldBlock);
        for millis in ticks {
            self.thinking += Duration::from_millis(millis.into());
            self.idle_ticks = if millis == 0 { self.idle_ticks + 1 } else { 0 };
        }
        is_open
    }

    /// Looks at the program, and returns whether it waits for a judge that waits for it. That must be
    /// sure of every thread, since one that waits for a lock may only be sleeping. Any other deadlock
    /// lasts until the limit by the clock.
    pub(super) fn is_deadlocked(
        &mut self,
        part: Part,
        mut grader: &UnixStream,
        members: &[ProcessSnapshot],
    ) -> bool {
        let cpu = members.iter().map(|member| member.cpu).sum();
        let is_working = cpu != self.last_cpu || members.iter().any(|member| member.wants_core);
        self.last_cpu = cpu;
        let waits = || Vec::from_iter(members.iter().flat_map(ProcessSnapshot::waits));
        if part == Part::Judge && (is_working || waits().contains(&Wait::Clock)) {
            let _ = grader.write(b"\n");
        }
        let is_due = self.idle_ticks >= IDLE_TICKS;
        if is_working || is_due {
            self.idle_ticks = 0;
        }
        is_due && !is_working && {
            let waits = waits();
            waits.contains(&Wait::Pipe)
                && waits.iter().all(|wait| matches!(wait, Wait::Pipe | Wait::Child))
        }
    }
}
