//! How the server bears hostile rules files.

use std::time::Duration;

use futures_util::{StreamExt, stream};
use perfectplay_testkit::rules::{NIM, assert_answers_rules, batch_of, hostile};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{assert_answers, connect, open, shown};

use crate::race::percentile;
use crate::service::timed;
use crate::{heading, rounded, row, time, verdict};

const MIB: f64 = (1 << 20) as f64;

pub(crate) fn run() {
    heading("Hostile rules", &["Measure", "Figure", "Target", ""]);
    tokio::runtime::Runtime::new().expect("a runtime").block_on(async {
        newcomers().await;
        different_files().await;
    });
}

/// Each hostile file has a caller who sends it without end.
async fn newcomers() {
    let (server, mut callers) = (ServerProcess::start(&[]), Vec::new());
    for source in hostile() {
        let batches = stream::repeat(batch_of(vec![(source, 5); 4]));
        let replies = open(&mut connect(&server).await, batches).await;
        callers.push(tokio::spawn(replies.count()));
    }
    let (mut times, mut peak) = ([Vec::new(), Vec::new()], 0);
    for newcomer in 0..300 {
        tokio::time::sleep(Duration::from_millis(100)).await;
        times[0].push(timed(async { assert_answers(&mut connect(&server).await).await }).await);
        let by_rules = async { assert_answers_rules(&mut connect(&server).await, newcomer).await };
        times[1].push(timed(by_rules).await);
        peak = peak.max(server.footprint().0);
    }
    for caller in callers {
        caller.abort();
    }
    for (name, times) in ["A newcomer's `2 0`", "A newcomer's own rules"].into_iter().zip(times) {
        let [median, worst] = [50, 100].map(|percent| percentile(times.clone(), percent));
        let figure = format!("median {}, worst of 300 {}", time(median), time(worst));
        row(&[name, &figure, "< 100 ms", verdict(worst < 0.1)]);
    }
    memory_row("The server's memory meanwhile", peak);
}

async fn different_files() {
    let server = ServerProcess::start(&[]);
    let batch =
        |batch: u32| batch_of((0..1_000).map(|file| (format!("# {batch} {file}\n{NIM}"), 3)));
    let (mut answered, mut peak) = (0, 0);
    let seconds = timed(async {
        let mut replies =
            open(&mut connect(&server).await, stream::iter(0..1_000).map(batch)).await;
        while let Some(reply) = replies.message().await.expect("a reply") {
            for result in &reply.results {
                assert_eq!(shown(result), "First");
                answered += 1;
                if answered % 10_000 == 0 {
                    peak = peak.max(server.footprint().0);
                }
            }
        }
    });
    let seconds = seconds.await;
    assert_eq!(answered, 1_000_000);
    row(&[
        "A million different rules files, from one caller on an idle server",
        &format!("{} each", time(seconds / 1e6)),
        "",
        "",
    ]);
    memory_row("The server's memory meanwhile", peak);
}

/// The bound is `--table-memory`, and 256 MiB for all else but windows, which these callers do not fill.
fn memory_row(name: &str, bytes: u64) {
    let size = bytes as f64 / MIB;
    row(&[name, &format!("{} MiB", rounded(size)), "≤ 512 MiB", verdict(size <= 512.0)]);
}
