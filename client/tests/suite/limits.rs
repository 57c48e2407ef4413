//! No caller can exhaust the server.

use std::io::Write;
use std::net::TcpStream;
use std::time::Duration;

use futures_util::stream;
use perfectplay_proto::{SOLVE, SOLVE_STREAM};
use perfectplay_testkit::process::{binary, command, eventually};
use perfectplay_testkit::relay::{Network, Relay};
use perfectplay_testkit::server::ServerProcess;
use perfectplay_testkit::stock::{
    self, StalledCallers, assert_answers, batch, connect, double_move, left_open, open, unary,
};
use prost::Message;
use tonic::{Code, Status};
use tonic_health::pb::HealthCheckRequest;
use tonic_health::pb::health_client::HealthClient;

use crate::raw_call::{RawConnection, framed, grpc, gzip};
use crate::transport::drain;
use crate::workdir::Workdir;

/// Calls `Solve` with these very bytes as the message.
async fn send_raw(server: &ServerProcess, message: &[u8], is_gzip: bool) -> Status {
    let head = grpc(SOLVE).header("grpc-encoding", "gzip");
    RawConnection::open(&server.address).await.call(head, &framed(is_gzip.into(), message)).await.1
}

/// `reason` is what a program goes by, and `words` what a person reads.
#[track_caller]
pub(crate) fn assert_exhausted(status: &Status, reason: &str, words: &str) {
    assert!(
        status.code() == Code::ResourceExhausted && status.message().contains(words),
        "{status}"
    );
    let trailer = |name| status.metadata().get(name).unwrap().to_str().unwrap();
    assert_eq!(trailer("perfectplay-reason"), reason);
    let may_pass = trailer("grpc-retry-pushback-ms").parse::<i32>().unwrap() >= 0;
    assert_eq!(may_pass, reason != "too-large");
}

#[tokio::test]
#[ignore = "sends many large messages"]
async fn messages_are_measured_before_they_can_swell() {
    let server = ServerProcess::start(&[]);
    let empty_items = [0x0a, 0].repeat(8 << 20);
    assert_exhausted(&send_raw(&server, &empty_items, false).await, "too-large", "--max-batch");
    assert_exhausted(
        &send_raw(&server, &gzip(&empty_items), true).await,
        "too-large",
        "--max-batch",
    );
    assert_exhausted(
        &send_raw(&server, &gzip(&vec![0; 17 << 20]), true).await,
        "too-large",
        "--max-message-size",
    );
    assert_exhausted(
        &connect(&server)
            .await
            .solve(unary([double_move(0, 1, &vec![1; 17 << 20])]))
            .await
            .unwrap_err(),
        "too-large",
        "--max-message-size",
    );
    assert!(server.footprint().0 < 150 << 20);

    assert_eq!(
        send_raw(&server, &gzip(&unary([double_move(0, 2, &[])]).encode_to_vec()), true)
            .await
            .code(),
        Code::Ok
    );
    assert_eq!(send_raw(&server, b"not gzip", true).await.code(), Code::InvalidArgument);
    assert_eq!(send_raw(&server, &[0x0a, 0x7f], false).await.code(), Code::InvalidArgument);
}

#[tokio::test]
async fn batches_before_an_oversize_one_are_still_answered() {
    let server = ServerProcess::start(&["--max-batch", "2"]);
    let messages = [2, 3].map(|len| batch(vec![double_move(0, 2, &[]); len]));
    let (results, ending) =
        drain(open(&mut connect(&server).await, stream::iter(messages)).await).await;
    assert_eq!(results.len(), 2);
    assert_exhausted(&ending, "too-large", "--max-batch");
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "fills 96 calls, twice"]
async fn hoarders_near_or_far_neither_fill_the_memory_nor_starve_others() {
    for is_far in [false, true] {
        let flags = ["--workers", "2", "--table-memory", "8MiB", "--stall-timeout", "1s"];
        let server = ServerProcess::start(&flags);
        let relay = Relay::start(&server.address, Network::distant(50));
        let url = if is_far { relay.url() } else { server.url() };
        let stalled = StalledCallers::start(&url, (0..96).map(stock::greedy)).await;
        if is_far {
            eventually("the windows widen", || server.metric("window_bytes") > 0.0);
        }
        let workdir = Workdir::with(&[("a.in", "999999 0\n2 0\n")]);
        let mut newcomer = workdir.spawn(&format!("solve a.in -o out --server {}", server.url()));
        eventually("a newcomer gets a large answer", || {
            assert!(server.footprint().0 < (8 + 256) << 20);
            newcomer.try_wait().unwrap().is_some()
        });
        assert!(newcomer.wait().unwrap().success() && workdir.read("out").ends_with("\n4 4\n"));
        drop((stalled, relay));
        server.wait_until_idle();
    }
}

#[tokio::test(flavor = "multi_thread")]
#[ignore = "sends a few million frames"]
async fn wide_windows_full_of_tiny_frames_stay_within_the_bound_on_memory() {
    let server = ServerProcess::start(&["--workers", "2", "--table-memory", "8MiB"]);
    let relay = Relay::start(&server.address, Network::distant(50));
    let callers = (0..128).map(|_| stock::one_by_one(100_000, |_| 3_000));
    let _stalled = StalledCallers::start(&relay.url(), callers).await;
    eventually("the frames have stopped coming", || {
        std::thread::sleep(Duration::from_secs(1));
        let megabytes = server.footprint().0 >> 20;
        assert!(megabytes < 8 + 256, "{megabytes} MiB");
        // Pings and settings go on.
        relay.take_most_on_the_way() < 10_000
    });
    assert!(server.metric("window_bytes") > 1e6);
}

#[tokio::test(flavor = "multi_thread")]
async fn full_health_slots_are_named_as_such() {
    let server = ServerProcess::start(&["--stall-timeout", "10m"]);
    let (mut health, mut watchers) = (HealthClient::new(stock::channel(&server).await), Vec::new());
    for _ in 0..64 {
        watchers.push(health.watch(HealthCheckRequest::default()).await.unwrap());
    }
    let mut newcomer = HealthClient::new(stock::channel(&server).await);
    let refusal = newcomer.check(HealthCheckRequest::default()).await.unwrap_err();
    assert_exhausted(&refusal, "busy", "64 health checks");
}

#[tokio::test(flavor = "multi_thread")]
async fn a_stall_timeout_of_zero_closes_no_busy_connection() {
    let server = ServerProcess::start(&["--max-connections", "1", "--stall-timeout", "0"]);
    let mut busy = RawConnection::open(&server.address).await.start(grpc(SOLVE)).await;
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let refusal = connect(&server).await.solve(unary([])).await.unwrap_err();
    assert_exhausted(&refusal, "busy", "--max-connections");
    busy.send(&framed(0, &[]));
    assert_eq!(busy.finish().await.1.code(), Code::Ok);
}

#[tokio::test(flavor = "multi_thread")]
async fn a_full_server_names_its_limit_and_still_answers_health_checks() {
    for flag in ["--max-streams", "--max-connections"] {
        let server = ServerProcess::start(&[flag, "1", "--stall-timeout", "10m"]);
        let _held = open(&mut connect(&server).await, left_open(vec![])).await;
        assert_exhausted(&connect(&server).await.solve(unary([])).await.unwrap_err(), "busy", flag);
        let ran = Workdir::with(&[]).pipe("2 0\n", &format!("solve --server {}", server.url()));
        ran.is(3, "")
            .says(&format!("no result from {}: the server is at", server.url()))
            .says(flag);
        let health = HealthClient::new(stock::channel(&server).await)
            .check(HealthCheckRequest::default())
            .await;
        assert_eq!(
            health.unwrap().into_inner().status(),
            tonic_health::pb::health_check_response::ServingStatus::Serving
        );
    }
}

#[tokio::test(flavor = "multi_thread")]
async fn idle_callers_give_way_only_when_others_wait() {
    let server = ServerProcess::start(&[
        "--max-streams",
        "1",
        "--max-connections",
        "2",
        "--stall-timeout",
        "100ms",
    ]);
    let idle = open(&mut connect(&server).await, left_open(vec![])).await;
    let _silent = TcpStream::connect(&server.address).unwrap();
    tokio::time::sleep(Duration::from_millis(600)).await;
    assert_eq!(server.metric("open_calls"), 1.0);
    assert_answers(&mut connect(&server).await).await;
    assert_exhausted(&drain(idle).await.1, "stalled", "--stall-timeout");
}

#[tokio::test(flavor = "multi_thread")]
async fn heartbeats_do_not_keep_a_half_sent_message_in_its_slot() {
    // Longer than the time between heartbeats.
    let server = ServerProcess::start(&["--max-streams", "1", "--stall-timeout", "5s"]);
    let mut half_sent = RawConnection::open(&server.address).await.start(grpc(SOLVE_STREAM)).await;
    half_sent.send(&[0, 0, 0, 0, 9]);
    eventually("the call is open", || server.metric("open_calls") == 1.0);
    let newcomer = format!("solve --retry-for 2m --server {}", server.url());
    Workdir::with(&[]).pipe("2 0\n", &newcomer).is(0, "4 4\n");
    assert_exhausted(&half_sent.ending().await.1, "stalled", "left a request unfinished");
}

#[tokio::test(flavor = "multi_thread")]
async fn running_out_of_descriptors_is_survived_quietly() {
    let mut launcher = command("sh");
    launcher.args(["-c", "ulimit -n 32; exec \"$0\" \"$@\"", binary()]);
    let server = ServerProcess::start_as(launcher, "127.0.0.1:0", &[]);
    let crowd: Vec<_> = (0..40).map(|_| TcpStream::connect(&server.address).unwrap()).collect();
    let warnings = || server.log.lock().unwrap().matches("cannot accept").count();
    eventually("the descriptors run out", || warnings() > 0);
    let busy_millis = || server.inspect(sysinfo::Process::accumulated_cpu_time);
    let before = busy_millis();
    tokio::time::sleep(Duration::from_secs(2)).await;
    assert!(busy_millis() - before < 300, "the accept loop spins");
    assert_eq!(warnings(), 1);
    drop(crowd);
    assert_answers(&mut connect(&server).await).await;
}

#[test]
#[ignore = "waits 20 to 40 seconds"]
fn a_peer_that_stops_answering_pings_is_dropped() {
    let server = ServerProcess::start(&[]);
    let mut peer = TcpStream::connect(&server.address).unwrap();
    peer.write_all(b"PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n\0\0\0\x04\0\0\0\0\0").unwrap();
    peer.set_read_timeout(Some(Duration::from_secs(120))).unwrap();
    assert!(std::io::copy(&mut peer, &mut std::io::sink()).is_ok());
}
