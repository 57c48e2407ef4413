//! Starts the real binary, and waits for what it does.

use std::process::{Child, Command};
use std::sync::LazyLock;
use std::time::{Duration, Instant};
use std::{env, thread};

/// The path of the `perfectplay` that is being tested.
pub fn binary() -> &'static str {
    static PATH: LazyLock<String> = LazyLock::new(|| {
        env::var("CARGO_BIN_EXE_perfectplay")
            .expect("Cargo sets this for the client's tests and benchmark")
    });
    &PATH
}

/// A command that none of the developer's own settings reach.
pub fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os().filter(|(name, _)| {
        name.to_string_lossy().starts_with("PERFECTPLAY_")
            || name == "RUST_LOG"
            || name == "COLUMNS"
    }) {
        command.env_remove(name);
    }
    command
}

/// Waits for something that must happen. The limit only keeps a fault from hanging the run.
#[track_caller]
pub fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "this never happened: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}

/// Reads what the system knows of `child`, unless it has gone.
pub fn inspect<T>(child: &Child, read: impl FnOnce(&sysinfo::Process) -> T) -> Option<T> {
    let (mut system, pid) = (sysinfo::System::new().unwrap(), sysinfo::Pid::from_u32(child.id()));
    system.refresh_processes(sysinfo::ProcessesToUpdate::Some(&[pid]), true);
    system.process(pid).map(read)
}
