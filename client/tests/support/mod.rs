//! What the tests and the benchmark share: real server processes, a stock client, seeded inputs.

pub(crate) mod inputs;
#[path = "../../../solver/tests/suite/prefixes.rs"]
pub(crate) mod prefixes;
pub(crate) mod server;
pub(crate) mod stock;

use std::process::Command;
use std::time::{Duration, Instant};
use std::{env, thread};

pub(crate) const BINARY: &str = env!("CARGO_BIN_EXE_perfectplay");

/// A command that none of the developer's own settings reach.
pub(crate) fn command(program: &str) -> Command {
    let mut command = Command::new(program);
    for (name, _) in env::vars_os().filter(|(name, _)| {
        name.to_string_lossy().starts_with("PERFECTPLAY_") || name == "RUST_LOG"
    }) {
        command.env_remove(name);
    }
    command
}

/// Waits for something that must happen. The limit only keeps a fault from hanging the run.
#[track_caller]
pub(crate) fn eventually(what: &str, mut is_so: impl FnMut() -> bool) {
    let started = Instant::now();
    while !is_so() {
        assert!(started.elapsed() < Duration::from_secs(120), "this never happened: {what}");
        thread::sleep(Duration::from_millis(5));
    }
}
