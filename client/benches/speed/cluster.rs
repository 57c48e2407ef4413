//! Two replicas against one, and the costs that say how far that goes.

use std::process::Stdio;
use std::time::Duration;

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use perfectplay_proto::wire;
use perfectplay_testkit::inputs::{openings, small_prefixes};
use perfectplay_testkit::process::{binary, command};
use perfectplay_testkit::server::ServerProcess;

use crate::race::{Bench, Contender, percentile};
use crate::targets::faster;
use crate::{heading, rounded, row, time};

/// One-worker replicas, each on a core of its own where `taskset` exists.
fn replicas(count: usize) -> Vec<ServerProcess> {
    let start = |core: usize| {
        let pin = ["-c".to_owned(), core.to_string()];
        let can_pin =
            command("taskset").args(&pin).arg("true").status().is_ok_and(|status| status.success());
        let mut launcher = command(if can_pin { "taskset" } else { binary() });
        if can_pin {
            launcher.args(pin).arg(binary());
        }
        ServerProcess::start_as(launcher, "127.0.0.1:0", &["--workers", "1"])
    };
    (0..count).map(start).collect()
}

/// The processor time of all children that have been waited for.
fn children_time() -> Duration {
    let usage = getrusage(UsageWho::RUSAGE_CHILDREN).expect("the usage");
    Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds() as u64)
}

pub(crate) fn run(bench: &Bench) {
    heading("Replicas", &["Work", "Time", "Ratio", "Target", ""]);
    let costly = bench.work(&openings(100_100, 200));
    let (two, one) = (
        Contender { servers: &|| replicas(2), ..costly.ours("solve") },
        Contender { servers: &|| replicas(1), ..costly.ours("solve") },
    );
    faster(bench, "200 openings near 100,000, two replicas against one", two, Some(one), 1.6);

    heading(
        "Cost of one position",
        &[
            "Position",
            "Server CPU",
            "Client CPU",
            "Server cores that one client core feeds",
            "Bytes out",
            "Bytes back",
        ],
    );
    for (name, positions) in [
        ("Live prefix, n ≤ 35", small_prefixes(1, 1_000_000)),
        ("`n 0`, n near 1,000", openings(1_500, 1_000)),
        ("`n 0`, n near 100,000", openings(100_100, 200)),
        ("`n 0`, n near 1,000,000", openings(1_000_000, 10)),
    ] {
        let (work, count) = (bench.work(&positions), positions.len() as f64);
        let mut times = [Vec::new(), Vec::new()];
        for _ in 0..bench.runs {
            let (servers, before) = (replicas(1), children_time());
            let mut client = command(binary());
            let client = client
                .arg("solve")
                .arg(&work.input)
                .args(["--server", &servers[0].url()])
                .stderr(Stdio::inherit());
            assert!(client.output().is_ok_and(|ran| ran.stdout == work.expected.as_bytes()));
            let between = children_time();
            drop(servers);
            times[0].push((children_time() - between).as_secs_f64() / count);
            times[1].push((between - before).as_secs_f64() / count);
        }
        let [server, client] = times.map(|times| percentile(times, 50));
        let (mut sent, mut received) = (Vec::new(), Vec::new());
        for ((id, position), line) in (0..).zip(&positions).zip(work.expected.lines()) {
            let [alice, bob] = [0, 1].map(|index| {
                line.split(' ').nth(index).and_then(|count| count.parse().ok()).expect("a count")
            });
            wire::write_position(&mut sent, id, position, &mut Default::default());
            wire::write_result(
                &mut received,
                id,
                &Ok(perfectplay::Answer::DoubleMove { alice, bob }),
            );
        }
        let [sent, received] =
            [sent, received].map(|bytes| format!("{:.0}", bytes.len() as f64 / count));
        row(&[name, &time(server), &time(client), &rounded(server / client), &sent, &received]);
    }
}
