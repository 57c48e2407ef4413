//! What the transport costs, and how the server treats one caller among others.

use std::fs::File;
use std::process::{Child, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use futures_util::stream::{self, BoxStream};
use perfectplay::{Client, Method};
use perfectplay_games::Solver;
use perfectplay_proto::v1::SolveStreamRequest;
use perfectplay_search::Cancel;
use perfectplay_testkit::inputs::{answers_to, openings, small_prefixes, text_of};
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, StalledCallers, assert_answers, connect, endless_work, open,
};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::race::{Bench, Workload, percentile};
use crate::{heading, rounded, row, time, verdict};

pub(crate) fn run(bench: &Bench) {
    heading("The service", &["Measure", "Figure", "Target", ""]);
    tokio::runtime::Runtime::new().expect("a runtime").block_on(async {
        throughput(bench).await;
        latency().await;
        fairness(bench).await;
        cancellation().await;
        for round_trip in [0, 50] {
            hoarding(round_trip, "the largest work", stock::greedy).await;
            let tiny = |_| stock::one_by_one(200_000, |_| 3_000);
            hoarding(round_trip, "one position a message", tiny).await;
        }
    });
}

pub(crate) async fn timed(work: impl Future<Output = ()>) -> f64 {
    let started = Instant::now();
    work.await;
    started.elapsed().as_secs_f64()
}

async fn throughput(bench: &Bench) {
    let positions = small_prefixes(1, 1_000_000);
    let expected = answers_to(&positions, Method::Search);
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..bench.runs {
        let (solver, cancel, copies, mut answers) =
            (Solver::default(), Cancel::default(), positions.clone(), Vec::new());
        let solve = |position| solver.solve(position, Method::Direct, &cancel).ok();
        times[0].push(timed(async { answers.extend(copies.into_iter().map(solve)) }).await);

        let (server, copies, mut remote) =
            (ServerProcess::start(&[]), positions.clone(), Vec::new());
        let client = Client::connect(server.url()).await.expect("the server");
        times[1].push(timed(async { remote = client.solve_all(copies).await }).await);
        assert!(remote.into_iter().map(Result::ok).eq(answers.iter().cloned()));
        assert!(answers.iter().flatten().map(ToString::to_string).eq(expected.lines()));
    }
    for (name, times) in [
        "Small prefixes, the solver alone on one thread",
        "The same through gRPC and the client library",
    ]
    .into_iter()
    .zip(times)
    {
        row(&[name, &format!("{} million a second", rounded(1.0 / percentile(times, 50))), "", ""]);
    }
}

async fn latency() {
    let server = ServerProcess::start(&[]);
    let (mut client, mut times) = (connect(&server).await, Vec::new());
    for _ in 0..5_000 {
        times.push(timed(assert_answers(&mut client)).await);
    }
    let [median, tail] = [50, 99].map(|percent| time(percentile(times.clone(), percent)));
    row(&[
        "`Solve` of one position on an open connection",
        &format!("median {median}, 99th percentile {tail}"),
        "",
        "",
    ]);
}

fn start_client(server: &ServerProcess, work: &Workload) -> Child {
    let input = File::open(&work.input).expect("the input");
    command(binary())
        .args(["solve", "--server", &server.url()])
        .stdin(input)
        .stdout(Stdio::null())
        .spawn()
        .expect("the binary")
}

/// Each newcomer opens a connection of its own.
async fn fairness(bench: &Bench) {
    let server = ServerProcess::start(&[]);
    let heavy = bench.file(&text_of(&openings(1_000_000, 20_000)), String::new());
    let bulk = bench.file(&text_of(&small_prefixes(1, 1_000_000)), String::new());
    let mut others = [start_client(&server, &heavy), start_client(&server, &bulk)];
    eventually("the workers are full", || {
        server.metric("busy_workers") >= server.metric("workers")
    });
    let mut times = [Vec::new(), Vec::new()];
    for _ in 0..300 {
        if others[1].try_wait().expect("a child").is_some() {
            others[1] = start_client(&server, &bulk);
        }
        times[0].push(timed(async { assert_answers(&mut connect(&server).await).await }).await);
        let check = async {
            HealthClient::new(stock::channel(&server).await)
                .check(HealthCheckRequest::default())
                .await
        };
        times[1].push(timed(async { drop(check.await.expect("health")) }).await);
        thread::sleep(Duration::from_millis(5));
    }
    for mut other in others {
        let _ = other.kill().and_then(|()| other.wait());
    }
    for (name, times) in ["A newcomer's `2 0` on a full server", "A health check on a full server"]
        .into_iter()
        .zip(times)
    {
        let [median, worst] = [50, 100].map(|percent| percentile(times.clone(), percent));
        row(&[
            name,
            &format!("median {}, worst of 300 {}", time(median), time(worst)),
            "< 100 ms",
            verdict(worst < 0.1),
        ]);
    }
}

async fn cancellation() {
    let (server, mut times) = (ServerProcess::start(&["--table-memory", "0"]), Vec::new());
    for round in 0..20 {
        let replies = open(&mut connect(&server).await, stream::iter([endless_work()])).await;
        thread::sleep(Duration::from_millis(20 + 7 * round));
        drop(replies);
        times.push(timed(async { server.wait_until_idle() }).await);
    }
    let worst = percentile(times, 100);
    row(&[
        "From a cancel of million-stone work to an idle server",
        &format!("worst of 20 {}", time(worst)),
        "< 1 s",
        verdict(worst < 1.0),
    ]);
}

async fn hoarding(
    round_trip: u64,
    what: &str,
    messages: fn(usize) -> BoxStream<'static, SolveStreamRequest>,
) {
    let server = ServerProcess::start(&["--table-memory", "8MiB"]);
    let relay = Relay::start(&server.address, Network::distant(round_trip));
    let url = if round_trip == 0 { server.url() } else { relay.url() };
    let _hoarders = StalledCallers::start(&url, (0..128).map(messages)).await;
    let sample = |_| {
        thread::sleep(Duration::from_millis(50));
        server.footprint().0
    };
    let overhead = (0..400).map(sample).max().unwrap_or(0) as f64 / f64::from(1 << 20) - 8.0;
    row(&[
        &format!(
            "Memory beyond the tables: 128 callers at {round_trip} ms send {what} and never read"
        ),
        &format!("{} MiB", rounded(overhead)),
        "≤ 512 MiB",
        verdict(overhead <= 512.0),
    ]);
}
