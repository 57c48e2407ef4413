//! The process that watches one run.

use std::fs::{self, File};
use std::io;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, ExitStatus};
use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::signal::Signal;

use super::family::Family;
use super::{Ending, Order};
use crate::finding::Usage;

const POLL: Duration = Duration::from_millis(10);

/// Carries out a grader's order, and reports on standard output. The run ends early if standard
/// input closes.
pub fn supervise(order: &str) -> io::Result<()> {
    let order: Order = serde_json::from_str(order)?;
    let cannot_start = |error| {
        (Ending::Failure(format!("cannot start {}: {error}", order.program.path)), Usage::default())
    };
    Ok(serde_json::to_writer(io::stdout(), &run(&order).unwrap_or_else(cannot_start))?)
}

fn run(order: &Order) -> io::Result<(Ending, Usage)> {
    let mut command = Command::new(&order.program.path);
    command
        .args(&order.program.arguments)
        .stdin(File::open(&order.stdin)?)
        .stdout(File::create(&order.stdout)?)
        .stderr(File::create(&order.stderr)?);
    let (mut family, mut child) = Family::spawn(&mut command)?;
    let started = Instant::now();

    let (exited, events) = mpsc::channel();
    let abandoned = exited.clone();
    thread::spawn(move || exited.send(child.wait().map_or(Ending::Stopped, ending_of)));
    thread::spawn(move || {
        let _ = io::copy(&mut io::stdin(), &mut io::sink());
        abandoned.send(Ending::Stopped)
    });

    let mut usage = Usage::default();
    let ending = loop {
        let event = events.recv_timeout(POLL).ok();
        usage.time = started.elapsed();
        usage.memory = usage.memory.max(if event.is_none() { family.memory() } else { 0 });
        if let Some(ending) = event.or_else(|| excess(order, usage)) {
            break ending;
        }
    };
    family.end();
    // Sampling misses short peaks; the kernel knows that of the largest process.
    let unit = if cfg!(target_os = "macos") { 1 } else { 1_024 };
    usage.memory = usage.memory.max(getrusage(UsageWho::RUSAGE_CHILDREN)?.max_rss() as u64 * unit);
    Ok((excess(order, usage).unwrap_or(ending), usage))
}

fn excess(order: &Order, usage: Usage) -> Option<Ending> {
    let sizes =
        [&order.stdout, &order.stderr].map(|path| fs::metadata(path).map_or(0, |file| file.len()));
    if usage.memory > order.limits.memory {
        Some(Ending::MemoryLimit)
    } else if sizes[0].saturating_add(sizes[1]) > order.limits.output {
        Some(Ending::OutputLimit)
    } else {
        (usage.time > order.limits.time).then_some(Ending::TimeLimit)
    }
}

fn ending_of(status: ExitStatus) -> Ending {
    match (status.code(), status.signal().map(Signal::try_from)) {
        (Some(0), _) => Ending::Success,
        (Some(code), _) => Ending::Failure(format!("exited with status {code}")),
        (_, Some(Ok(signal))) => Ending::Failure(format!("killed by {signal}")),
        _ => Ending::Failure(status.to_string()),
    }
}
