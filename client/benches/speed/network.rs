//! What distance costs: the same commands through a relay with and without a delay.

use std::fs;
use std::path::Path;
use std::process::Stdio;
use std::thread;
use std::time::Instant;

use fastrand::Rng;
use perfectplay_testkit::inputs::{small_prefixes, text_of};
use perfectplay_testkit::prefixes::live_prefix;
use perfectplay_testkit::process::{binary, command};
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;

use crate::race::{Bench, percentile};
use crate::{heading, rounded, row, time, verdict};

/// A command that some clients run at once, and what each must print.
struct Job<'a> {
    command: &'a str,
    path: &'a Path,
    expected: &'a [u8],
    clients: usize,
}

pub(crate) fn run(bench: &Bench) {
    heading(
        "Distant clients",
        &["Work", "No delay", "Round trip", "With it", "Ratio", "Target", ""],
    );
    for count in [150_000, 1_000_000] {
        let work = bench.work(&small_prefixes(1, count));
        let expected = work.expected.as_bytes();
        let job = Job { command: "solve", path: &work.input, expected, clients: 1 };
        let [near, far] = job.times(50, bench.runs);
        let [with_near, with_far] = [near, far].map(|seconds| {
            format!(
                "{} ({} million a second)",
                time(seconds),
                rounded(count as f64 / seconds / 1e6)
            )
        });
        let (name, ratio) =
            (format!("{count} small prefixes"), format!("{}×", rounded(far / near)));
        row(&[&name, &with_near, "50 ms", &with_far, &ratio, "≤ 3×", verdict(far <= 3.0 * near)]);
    }

    let tests = bench.new_path();
    fs::create_dir(&tests).expect("a scratch folder");
    for (test, position) in small_prefixes(2, 200).chunks(1).enumerate() {
        fs::write(tests.join(format!("{test}.in")), text_of(position)).expect("a scratch file");
        fs::write(tests.join(format!("{test}.ans")), "1 1\n").expect("a scratch file");
    }
    let report = command(binary()).arg("check").arg(&tests).output().expect("the binary").stdout;
    let job = Job { command: "check", path: &tests, expected: &report, clients: 1 };
    job.report("`check` on 200 wrong tests", 50, bench.runs);

    let work = bench.work(&[live_prefix(&mut Rng::with_seed(1), 1_000_000, 950_000).into()]);
    let expected = work.expected.as_bytes();
    let job = Job { command: "solve", path: &work.input, expected, clients: 12 };
    job.report("12 clients, each with a million-stone prefix of 5.7 MB", 200, bench.runs.min(5));
}

impl Job<'_> {
    fn report(&self, name: &str, round_trip: u64, runs: usize) {
        let [near, far] = self.times(round_trip, runs);
        let (delay, ratio) = (format!("{round_trip} ms"), format!("{}×", rounded(far / near)));
        row(&[name, &time(near), &delay, &time(far), &ratio, "", ""]);
    }

    /// The median times with no delay and with `round_trip`, run by turns.
    fn times(&self, round_trip: u64, runs: usize) -> [f64; 2] {
        let (near, far) = (0..runs).map(|_| (self.time(0), self.time(round_trip))).unzip();
        [near, far].map(|times| percentile(times, 50))
    }

    fn time(&self, round_trip: u64) -> f64 {
        let server = ServerProcess::start(&[]);
        let relay = Relay::start(&server.address, Network::distant(round_trip));
        let run_client = || {
            let mut client = command(binary());
            client.arg(self.command).arg(self.path).args(["--server", &relay.url()]);
            let ran = client.stderr(Stdio::inherit()).output().expect("the binary");
            assert!(ran.stdout == self.expected);
        };
        let started = Instant::now();
        thread::scope(|scope| {
            for _ in 0..self.clients {
                scope.spawn(run_client);
            }
        });
        started.elapsed().as_secs_f64()
    }
}
